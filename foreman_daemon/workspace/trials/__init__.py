"""Runs a project's own checks, and tries what fails on the code as the job found it."""
