"""Programs that delete, empty, replace or write files."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from foreman_daemon.core.script import Command, Word
from foreman_daemon.core.stakes import (
    Alter,
    Copy,
    Effect,
    Irreversible,
    LossKind,
    PathSelection,
    Remove,
    Retouch,
    Write,
)
from foreman_daemon.judge.guard.effects.targets import listed_by, selections
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.git.calls import read_git
from foreman_daemon.judge.readers.shell.options import read_options
from foreman_daemon.judge.readers.shell.programs import COPY_OPTIONS, copies, printed, written_words

_DISK = r"/dev/(sd[a-z]|hd[a-z]|vd[a-z]|xvd[a-z]|nvme\d|mmcblk\d|r?disk\d|mapper/|md\d)"
# A trash is emptied without a word, so what goes there unasked is as good as deleted.
_REMOVE_TREES = ("rimraf", "del-cli", "trash", "trash-put", "trash-cli", "rmtrash", "gvfs-trash", "rip")
_BLANKS = ("/dev/null", "/dev/zero", "/dev/urandom", "/dev/random")


def file_effects(command: Command) -> Iterator[Effect]:
    if command.remote:
        return
    if command.redirects:
        yield from _redirections(command)
    program, arguments = command.program, command.argv[1:]
    match program:
        case "rm" | "unlink" | "shred" | "srm":
            options = read_options(arguments, "-n -s" if program == "shred" else "")
            recursive = options.has("-r -R --recursive")
            if not options.has("--help --version --dry-run"):
                yield Remove(spelling(command), selections(command, options.operands), recursive)
        case _ if program in _REMOVE_TREES or (program == "gio" and arguments[:1] in (("trash",), ("remove",))):
            options = read_options(arguments[program == "gio" :])
            if not options.has("--help --version --dry-run"):
                yield Remove(spelling(command), selections(command, options.operands))
        case "ditto" if len(paths := [command.path(word) for word in read_options(arguments).operands]) == 2:
            if paths[0] and paths[1]:
                yield Copy(spelling(command), paths[0], paths[1])
        case "find" if "-delete" in arguments:
            yield Remove(spelling(command), tuple(listed_by(command)), recursive=False)
        case "rsync":
            yield from _rsync(command)
        case "cp" | "mv" | "install" | "ln":
            yield from _copies(command)
        case "chmod" | "chown" | "chgrp" | "chattr" | "chflags":
            named = filter(None, map(command.path, read_options(arguments).operands))
            yield from (Retouch(spelling(command), path) for path in named)
        case "truncate" if read_options(arguments, "-s --size").value("-s --size") == "0":
            yield _emptied(command, *written_words(command))
        case "dd" if any(word.removeprefix("if=") in _BLANKS for word in arguments):
            yield _emptied(command, *written_words(command))
        case _ if command.writes:
            appends = program == "touch" or (program == "tee" and read_options(arguments).has("-a --append"))
            text = command.stdin if program == "tee" else "" if appends else None
            for path in filter(None, map(command.path, written_words(command))):
                yield Write(spelling(command), path, text, appends, whole=program == "tee" and not appends)
    formatted = arguments if program.startswith(("mkfs", "wipefs", "blkdiscard", "shred", "newfs")) else ()
    if disks := tuple(str(path) for path in (*command.writes, *formatted) if re.match(_DISK, path)):
        yield Irreversible(spelling(command), LossKind.INFRASTRUCTURE, f"erase the disk {disks[0]}", disks)


def alterations(command: Command) -> Iterator[Alter]:
    """The changes to files that `file_effects` passes over, or cannot name one by one."""
    words = [word for word in written_words(command) if word.pattern or word.source]
    if git := read_git(command):
        command, words = (
            git.command,
            git.operands if git.verb in ("rm", "mv") and not git.options.has("--cached") else [],
        )
    elif command.program == "mv":
        words = [word for word in command.argv[1:] if word.pattern or word.source]
    if words:
        yield Alter(spelling(command), selections(command, words))


def _emptied(command: Command, *words: Word) -> Remove:
    return Remove(spelling(command), selections(command, words), recursive=False, verb="empty")


def _redirections(command: Command) -> Iterator[Effect]:
    silent = command.argv in ((), (":",), ("true",), ("cat", "/dev/null"))
    text = "" if silent else printed(replace(command, redirects=()))
    for redirect in command.redirects:
        if path := command.path(redirect.target):
            spelled = f"{spelling(command)} {'>>' if redirect.appends else '>'} {redirect.target}".lstrip()
            if discards := not redirect.appends and (text == "" or _shows_committed(command, path)):
                yield Remove(spelled, (PathSelection("path", path),), False, "empty" if text == "" else "overwrite")
            yield Write(spelled, path, text, redirect.appends, whole=not (redirect.appends or discards))


def _shows_committed(command: Command, path: str) -> bool:
    """`git show HEAD:file > file` is a checkout by other means."""
    git = read_git(command)
    shown = git.arguments if git and git.verb in ("show", "cat-file") else ()
    return any(":" in word and path.endswith("/" + word.partition(":")[2].removeprefix("./")) for word in shown)


def _copies(command: Command) -> Iterator[Effect]:
    options = read_options(command.argv[1:], COPY_OPTIONS)
    if command.program == "ln" and not options.has("-f --force"):
        return
    clobbers = not options.has("-n --no-clobber -b --backup -i --interactive")
    for source, destination in copies(options):
        origin, path = command.path(source), command.path(destination)
        if origin in _BLANKS:
            yield _emptied(command, destination)
        elif path == "/dev/null":
            if command.program == "mv":
                yield Remove(spelling(command), selections(command, [source]))
        elif path:
            yield Copy(spelling(command), origin or "", path, command.program == "mv", clobbers)


def _rsync(command: Command) -> Iterator[Effect]:
    options = read_options(command.argv[1:], "-e --rsh --exclude --include --filter -f --exclude-from")
    deletes = any(name.startswith("--del") for name in options.given)
    if not deletes or options.has("-n --dry-run -b --backup") or len(options.operands) != 2:
        return
    source, target = (word if word.if_unset is None else word.if_unset for word in options.operands)
    origin, path = command.path(source), command.path(target)
    if origin and path and ":" not in source + target and not source.pattern:
        if not source.endswith(("/", "/.")) and source != ".":
            path = posixpath.join(path, posixpath.basename(origin))
        spares = () if options.has("--delete-excluded") else tuple(options.values("--exclude"))
        yield Remove(spelling(command), (PathSelection("path", path + "/"),), spares=spares, mirror=origin)
