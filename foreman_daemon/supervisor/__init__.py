"""The path of every event: admit, gather, judge, record."""
