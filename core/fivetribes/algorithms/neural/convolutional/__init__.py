"""The convolutional network. Start at `cnn.py`."""

KERNELS_FROM = ".."
