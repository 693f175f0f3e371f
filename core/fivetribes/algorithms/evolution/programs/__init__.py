"""Genetic programming."""

KERNELS_FROM = "../genetic"  # so that a change to the tournaments has this package compiled again
