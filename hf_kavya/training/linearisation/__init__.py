"""Training the linearisers, and rebuilding their paper's tables."""
