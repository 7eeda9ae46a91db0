"""The files that a figure is drawn from, and where they came from."""
