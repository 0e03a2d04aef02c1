"""The databases, tables and resources that a command creates. The session may remove those again."""

from collections.abc import Iterator

from foreman_daemon.core.script import Command
from foreman_daemon.judge.guard.effects.databases import SQL_CLIENTS, created_by
from foreman_daemon.judge.readers.shell.options import read_options

_MAKERS = ("docker", "podman", "kubectl", "helm", "aws", "gcloud", "az", "gh")


def created_names(command: Command) -> Iterator[str]:
    arguments = command.argv[1:]
    if command.program == "createdb":
        yield from read_options(arguments, "-h -p -U -O -T -E").operands[:1]
    elif command.program in SQL_CLIENTS:
        yield from created_by(" ".join([*arguments, command.stdin or ""]))
    elif command.program in _MAKERS:
        operands = read_options(arguments, "-n --namespace -f --image --context").operands
        for index, word in enumerate(operands[:4]):
            if word in ("create", "install", "mb"):
                yield from operands[index + 1 : index + 3]
