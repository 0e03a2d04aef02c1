"""The commands that may be a check of the project's, whether or not a result could be read from them."""

from collections.abc import Iterable, Iterator

from foreman_daemon.core.ledger import TriedCommand
from foreman_daemon.core.redaction import redact_words
from foreman_daemon.core.script import Command
from foreman_daemon.core.text import clip, excerpt
from foreman_daemon.judge.finish.results import MOST_WORDS, NAME_LIMIT
from foreman_daemon.judge.readers.checks.invocation import program_of
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.shell.programs import passive

MOST_TRIED = 16
HOUSEKEEPING = names("git rm cp mv mkdir touch chmod sed tee cat echo printf export patch pip pip3 gh")


def tried_in(commands: Iterable[Command], at: float, went_well: bool = True) -> Iterator[TriedCommand]:
    """Code that is given in the command is no check of the project's."""
    for command in commands:
        program = program_of(command)
        if command.argv and not (passive(command) or command.program in HOUSEKEEPING or (program and program.code)):
            argv = tuple(clip(word, NAME_LIMIT) for word in redact_words(command.argv[:MOST_WORDS]))
            yield TriedCommand(argv, "" if command.remote else excerpt(command.cwd or "", 300), at, went_well)
