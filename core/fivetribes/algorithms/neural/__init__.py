"""Neural networks. Start at `perceptron.py` and `mlp.py`; docs/networks.md maps the rest."""
