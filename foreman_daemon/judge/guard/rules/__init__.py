"""The guard rules, one file each."""
