"""A figure's first revision."""
