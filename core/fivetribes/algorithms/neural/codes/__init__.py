"""What the networks that learn codes have in common: the Boltzmann machine and the autoencoder."""
