"""Hosts do not always mark a finish: it is the last thing that the agent said before its turn ended."""

from collections.abc import Iterator

from foreman_daemon.core.events import Author, Call, Finish, Prompt, ToolCall
from foreman_daemon.hosts.transcripts.recording import Moment

SENT_BACK = "Sent back ("


class RecordedTurn:
    def __init__(self) -> None:
        self._last_words: Moment | None = None
        self._in_mid_run = False

    def says(self, finish: Finish, line: int) -> None:
        self._last_words = Moment(finish, line)

    def calls(self, call: Call, line: int, cwd: str | None = None) -> Moment:
        self._last_words, self._in_mid_run = None, True
        return Moment(ToolCall(call), line, cwd)

    def hears(self, text: str, line: int, author: Author = Author.USER) -> Iterator[Moment]:
        yield from self.ends()
        if text.strip():
            yield Moment(Prompt(text, author, amends=self._in_mid_run or author is Author.AGENT), line)

    def hears_back(self, prompt: Prompt, line: int) -> Iterator[Moment]:
        """For a host that records our own send-back as a prompt."""
        return self.hears(
            prompt.text, line, Author.AGENT if prompt.text.lstrip().startswith(SENT_BACK) else prompt.author
        )

    def ends(self) -> Iterator[Moment]:
        if last_words := self._last_words:
            self.breaks_off()
            yield last_words

    def breaks_off(self) -> None:
        """An interruption or an error, which is no finish."""
        self._last_words, self._in_mid_run = None, False
