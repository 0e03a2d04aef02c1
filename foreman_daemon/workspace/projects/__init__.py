"""Finds the commands that check a project, and runs none of them. `finder.project_checks` is the way in."""
