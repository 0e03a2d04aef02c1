"""Readers of checks: which commands run tests, linters, builds and the like, and what their output says."""
