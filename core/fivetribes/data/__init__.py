"""Tables and baskets: reading them, and preparing them for an algorithm."""
