"""Reads the steps that CI runs on a push or a pull request."""
