"""What the effects of a call would cost in the real working tree. It blocks: run it in a thread."""
