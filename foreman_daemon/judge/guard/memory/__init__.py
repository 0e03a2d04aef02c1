"""The only writers of what a session remembers for the guard."""
