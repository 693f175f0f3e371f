"""Seeded random use of the real window, and the checks that it stays steady."""
