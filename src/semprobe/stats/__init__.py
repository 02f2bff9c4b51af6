"""Tables in, estimates out. Knows nothing of models or the papers."""
