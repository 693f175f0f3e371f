"""RIPPER: an ordered list of rules, by sequential covering."""
