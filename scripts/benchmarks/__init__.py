"""The jobs of scripts/benchmark.py. Each yields its measurements, with its peer's from the same run."""
