"""What the readers of recorded runs share. They give the events that the host's hooks would have sent."""
