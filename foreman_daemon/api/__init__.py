"""The HTTP routes on the socket."""
