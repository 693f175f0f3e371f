"""Folds and trials on a Dask cluster that the user names. Dask is imported only when one is used."""
