"""Text and a model in, log-probabilities out. Knows nothing of the papers."""
