"""The charts and tables of the telicity chapters."""
