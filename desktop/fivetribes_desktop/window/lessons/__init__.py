"""Choosing a lesson, and being led through it."""
