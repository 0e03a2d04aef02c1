"""Reads config.toml and .env, and keeps the last good settings."""
