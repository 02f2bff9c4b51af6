"""What "significant" means throughout."""

ALPHA = 0.05
CRITICAL_Z = 1.96  # two-sided, at that level
