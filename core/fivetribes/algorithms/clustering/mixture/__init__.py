"""Gaussian mixtures."""

KERNELS_FROM = "../kmeans"  # so that a change to k-means has this package compiled again
