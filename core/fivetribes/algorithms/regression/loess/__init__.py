"""Local regression."""
