"""The stacked autoencoder. Start at `algorithm.py`."""

KERNELS_FROM = ".."  # so that a change to the layers has this package compiled again
