"""The providers of the facts at a finish."""
