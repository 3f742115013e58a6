"""Using a translator: pre-ordering, translating and scoring."""
