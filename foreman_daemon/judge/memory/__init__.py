"""The only writers of a session's state."""
