"""Real Pi and a scripted model, in a scratch repository under a temporary HOME."""
