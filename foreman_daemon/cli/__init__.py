"""The foremand command."""
