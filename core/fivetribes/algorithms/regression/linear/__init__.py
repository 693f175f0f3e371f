"""Least squares, logistic regression and stepwise selection."""
