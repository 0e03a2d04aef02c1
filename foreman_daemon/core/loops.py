"""What a session remembers of its recent calls."""

from pydantic import BaseModel


class LoopMemory(BaseModel):
    pass
