"""The life of the daemon's process."""
