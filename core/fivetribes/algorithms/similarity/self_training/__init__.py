"""Self-training around any classifier."""
