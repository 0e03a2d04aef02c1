"""The guard: what a call would do, what is at stake, whose it is, and what the user has banned."""
