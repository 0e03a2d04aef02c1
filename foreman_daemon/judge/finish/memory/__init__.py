"""The only writers of what a session remembers for its finishes."""
