"""What is particular to each paper."""
