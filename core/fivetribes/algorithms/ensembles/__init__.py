"""Models made of other models, and the baseline that they all have to beat."""
