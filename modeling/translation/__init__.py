"""The unsupervised translator of Banerjee et al. (2023)."""
