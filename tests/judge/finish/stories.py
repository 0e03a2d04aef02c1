"""Plays short stories through the judge, with a working tree in memory that gives the finish its diff."""

from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.core.events import Finish, Prompt
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.stakes import Owner
from foreman_daemon.judge import story
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import COMMANDS
from foreman_daemon.judge.playback import Playback

PRICE = "src/price.py"
TESTS = "tests/test_price.py"
PROJECT = {
    PRICE: "def total(n):\n    return n * 2\n",
    TESTS: "def test_total():\n    assert total(4) == 12\n\n\ndef test_none():\n    assert total(0) == 0\n",
}
GREEN = "2 passed in 0.01s\n"


def red(*tests):
    tests = tests or [f"{TESTS}::test_total"]
    return "".join(f"FAILED {test} - assert 8 == 12\n" for test in tests) + f"{len(tests)} failed, 1 passed in 0.02s\n"


class Story:
    def __init__(self, prompt="Fix total.", files=None, **settings):
        self.playback = Playback(settings=Settings(**settings))
        self.tree, self.times, self.owners = {**PROJECT, **(files or {})}, {}, {}
        self.prompt(prompt)

    def prompt(self, text):
        if self.playback.judge(Prompt(text))[1].new_job:
            self.baseline = dict(self.tree)
        return self

    def call(self, events, effects=None):
        before, after = events
        self.playback.judge(before)
        self.put(effects or {}, Owner.SESSION)
        self.case = self.playback.judge(after)[1]
        return self

    def put(self, files, owner=Owner.USER):
        for path, text in files.items():
            self.tree[path], self.times[path], self.owners[path] = text, self.playback.now + 0.5, owner
        return self

    def run(self, command, output="", exit_code=0, effects=None):
        return self.call(story.runs(command, output, exit_code), effects)

    def write(self, path, text):
        return self.call(story.writes(path, text), {path: text})

    def edit(self, path=PRICE, old="n * 2", new="n * 3"):
        assert old in self.tree[path]
        return self.call(story.edits(path, old, new), {path: self.tree[path].replace(old, new, 1)})

    def finish(self, message, commands=(), **fields):
        """The reason for which the finish is refused, or an empty text."""
        changes = tuple(self._change(path) for path in self.tree if self.tree[path] != self.baseline.get(path))
        facts = {CHANGES: Changes(changes), COMMANDS: commands}
        verdict, self.case = self.playback.judge(Finish(message, **fields), facts)
        assert not [note for note in self.case.detail.notes if "failed and was skipped" in note]
        return verdict.reason

    def finished(self):
        assert not self.finish("Changed it.")
        return self

    def _change(self, path):
        before, after = self.baseline.get(path), self.tree[path]
        status = "added" if before is None else "deleted" if after is None else "modified"
        return Change(path, status, before, after, self.times[path], self.owners[path])
