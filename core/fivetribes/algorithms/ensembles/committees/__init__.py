"""Bagging, AdaBoost and stacking, around any learner."""
