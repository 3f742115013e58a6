"""The linearisers of Krishna et al. (2019): kāvya guru and its baselines, which order a bag of words."""
