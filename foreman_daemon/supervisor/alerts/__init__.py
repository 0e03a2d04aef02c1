"""Tells a user who is away."""
