"""The learning classifier system."""
