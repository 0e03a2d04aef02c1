"""Facts about the working tree: git, ownership, checkpoints and evidence commands."""
