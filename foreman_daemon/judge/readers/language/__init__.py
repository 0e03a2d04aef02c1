"""What people and agents say: messages, prompts and replies."""
