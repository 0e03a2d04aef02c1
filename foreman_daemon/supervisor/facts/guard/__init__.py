"""The providers of the guard's facts."""
