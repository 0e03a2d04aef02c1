"""One folder a host, each with a descriptor (see descriptor.py), and beside them what several hosts share."""
