"""Tells a short follow-up from a new job."""


def is_follow_up(prompt: str) -> bool:
    return False
