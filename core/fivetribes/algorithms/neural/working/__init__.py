"""One weight update, made again on a copy of the weights by the same kernels, and written out."""
