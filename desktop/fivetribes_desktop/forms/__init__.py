"""Parameter panels."""
