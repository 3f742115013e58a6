"""Training: recipes, the batches that they describe, and the one loop that runs them."""
