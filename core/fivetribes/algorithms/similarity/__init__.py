"""Similarity: nearest neighbours and support vector machines."""
