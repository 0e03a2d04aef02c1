"""What counts as a loss, given what the tree holds and whose it is."""
