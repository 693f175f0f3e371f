"""Recurrent networks. Start at `algorithm.py`; docs/rnn.md maps the rest."""

KERNELS_FROM = ".."
