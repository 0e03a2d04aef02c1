"""What the inspection commands draw. Every piece of recorded text goes through `cli.terminal` first."""
