"""Readers of recorded runs, one for each format. They give the events that the host's hooks would have sent."""
