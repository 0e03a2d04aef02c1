"""Finds the projects in a repository, and the commands that check each. It runs none of them."""
