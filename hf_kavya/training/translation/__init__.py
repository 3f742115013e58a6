"""Training a translator from monolingual text, and repeating its paper's experiment."""
