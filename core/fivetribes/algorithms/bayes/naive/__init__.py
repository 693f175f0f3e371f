"""Naive Bayes."""

KERNELS_FROM = "../../../contract/lanes"
