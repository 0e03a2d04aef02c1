"""Loops: an agent that goes in circles."""
