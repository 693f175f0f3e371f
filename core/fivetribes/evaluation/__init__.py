"""Scoring, comparing and tuning models on rows that they have not seen. See docs/evaluation.md."""
