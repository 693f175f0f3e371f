"""A model's answers along one or two columns: what the decision surface and the fitted curve show."""
