"""What a session knows about its tests."""

from pydantic import BaseModel


class Ledger(BaseModel):
    def state(self) -> str:
        """A few words for `status`, such as `2 failing: test_add, test_sub`."""
        return "no run"
