"""Trying other settings: which there are, how each is scored, and how the best is sought."""
