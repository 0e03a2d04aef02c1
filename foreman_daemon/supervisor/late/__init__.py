"""What reports after the answer has gone out."""
