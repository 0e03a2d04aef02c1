"""Wakes readers of the decision log. It holds no decisions, so a slow reader costs a hook nothing."""

import asyncio


class Feed:
    def __init__(self) -> None:
        self.latest = 0  # The id of the last committed decision.
        self.closed = False
        self._news = asyncio.Event()

    def publish(self, decision_id: int) -> None:
        self.latest = max(self.latest, decision_id)
        self._news.set()

    def close(self) -> None:
        self.closed = True
        self._news.set()

    async def wait_past(self, decision_id: int) -> None:
        """Until there is a later decision, or the daemon stops."""
        while self.latest <= decision_id and not self.closed:
            self._news.clear()
            await self._news.wait()
