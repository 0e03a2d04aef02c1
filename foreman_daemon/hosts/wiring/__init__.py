"""Writes the supervisor into each host's settings, takes it out again, and checks it. The daemon needs none of this."""
