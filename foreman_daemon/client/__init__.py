"""Finding, starting and calling the daemon. The shim imports this on every hook, so: standard library only."""
