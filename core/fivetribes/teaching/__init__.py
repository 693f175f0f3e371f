"""Lessons: data files whose steps load data and set up real runs."""
