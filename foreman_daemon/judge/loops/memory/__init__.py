"""The only writers of what a session remembers of its repeats."""
