"""Scikit-learn-style estimators as algorithms. Their code runs only in child processes."""
