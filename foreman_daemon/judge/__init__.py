"""The embedded judge: pure rules over a case. Time, files and git arrive as values."""
