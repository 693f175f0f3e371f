"""FOIL: first-order Horn clauses from facts and examples."""
