"""Saving the window's work, getting it back, and passing it on."""
