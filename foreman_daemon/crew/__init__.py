"""Supervised subagents."""
