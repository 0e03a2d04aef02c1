"""Readers of test runs: which commands run tests, which tests they choose, and what their output says."""
