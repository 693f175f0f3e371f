"""Regression: linear models, adaptive splines and local fits."""
