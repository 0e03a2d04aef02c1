"""What people and agents say. Rules get these readings as the facts `MESSAGE` and `PROMPT`."""

from foreman_daemon.judge.readers.language.job import PromptReading, read_prompt
from foreman_daemon.judge.readers.language.message import MessageReading, read_message

__all__ = ["MessageReading", "PromptReading", "read_message", "read_prompt"]
