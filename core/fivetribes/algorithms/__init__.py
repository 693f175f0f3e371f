"""The learning algorithms, one package per family. Families do not import each other."""
