"""The parts of reading a final message. The words are in vocabulary/<language>/messages.toml."""
