"""Reads config.toml, .env and a repository's .foreman.toml, and keeps the last good settings."""
