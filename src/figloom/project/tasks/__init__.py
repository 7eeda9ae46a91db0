"""The commands that wait for the user's agent."""
