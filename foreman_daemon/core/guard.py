"""What the guard remembers for a session."""

from pydantic import BaseModel


class GuardMemory(BaseModel):
    pass
