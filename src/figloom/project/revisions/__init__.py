"""Storing a revision, and keeping the files beside the store in step with it."""
