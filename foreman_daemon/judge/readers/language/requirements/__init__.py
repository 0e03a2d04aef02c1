"""Reads which checks a text requires. A condition that we cannot evaluate leaves no requirement."""
