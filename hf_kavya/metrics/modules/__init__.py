"""The `evaluate` modules."""
