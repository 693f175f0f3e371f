"""Degenerate and extreme input for every algorithm, beyond what the conformance checks ask of a plugin."""
