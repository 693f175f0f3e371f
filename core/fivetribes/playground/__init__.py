"""The playground's points, patterns, line-ups and slider steps."""
