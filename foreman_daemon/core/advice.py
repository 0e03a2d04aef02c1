"""What decision models have said about a session's job."""

from pydantic import BaseModel


class AdviceMemory(BaseModel):
    pass
