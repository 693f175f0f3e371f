"""Random forests. Start with `algorithm.py`."""

KERNELS_FROM = "../../trees"  # so that a change to the tree engine has this package compiled again
