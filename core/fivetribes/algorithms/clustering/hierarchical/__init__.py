"""Agglomerative clustering."""

KERNELS_FROM = "../../../contract/lanes"
