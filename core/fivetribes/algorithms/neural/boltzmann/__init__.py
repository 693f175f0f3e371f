"""The restricted Boltzmann machine. Start at `algorithm.py`."""

KERNELS_FROM = ".."  # so that a change to the products or the optimisers has this package compiled again
