"""All the figures of a paper at once."""
