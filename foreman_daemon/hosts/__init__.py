"""One adapter a host: its native JSON to events, and verdicts back. Also each host's wiring."""
