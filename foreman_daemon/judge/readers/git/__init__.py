"""git's commands, and what they print."""
