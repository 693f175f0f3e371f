"""Rule learning: propositional and first-order."""
