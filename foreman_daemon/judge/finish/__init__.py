"""The finish: checks, claims, marks and the receipt."""
