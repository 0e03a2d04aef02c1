"""Each reader turns text into frozen values."""
