"""The SQLite database: tables and queries."""
