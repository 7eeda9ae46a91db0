"""The ways to change a figure, each of which ends in a revision."""
