"""k-means."""

KERNELS_FROM = "../../../contract/lanes"
