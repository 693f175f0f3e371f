"""Decision trees: ID3, C4.5 and CART on one engine. See docs/trees.md."""
