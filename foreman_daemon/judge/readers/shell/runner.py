"""Records one simple command, and follows it into whatever it runs in turn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from foreman_daemon.core.script import Command, Word
from foreman_daemon.judge.readers.shell import marks
from foreman_daemon.judge.readers.shell.builtins import apply_builtin
from foreman_daemon.judge.readers.shell.expansion import Expander
from foreman_daemon.judge.readers.shell.options import read_options
from foreman_daemon.judge.readers.shell.powershell import as_posix
from foreman_daemon.judge.readers.shell.programs import printed, written_words
from foreman_daemon.judge.readers.shell.scope import Plumbing, Scope
from foreman_daemon.judge.readers.shell.wrappers import MOST_WRAPPERS, SHELLS, run_elsewhere, unwrap

_XARGS_OPTIONS = "-I -J -R -S -n -P -L -d -s -E -a --max-args --max-procs --delimiter --arg-file"
_MAKE_FOLDERS = ("mkdir", "mktemp", "git", "tar", "unzip", "cp", "mv", "rsync")
FIND_RUNS = ("-exec", "-execdir", "-ok", "-okdir")


class ScriptWalker:
    def __init__(
        self, expander: Expander, home: str, read: Callable[[str, Scope, Plumbing], None], files: Mapping[str, str]
    ) -> None:
        self.commands: list[Command] = []
        self._expander, self._holes, self._home, self._read = expander, expander.holes, home, read
        self._makes_folders = False  # Then a folder that is missing now may be there by the time of a `cd`.
        self._files = {path: marks.unmarked(text) for path, text in files.items()}  # Those whose whole text is known.

    def run(self, words: Sequence[Word], assignments: Mapping[str, str], scope: Scope, wiring: Plumbing) -> None:
        self._expander.spend(len(words) + len(wiring.redirects), steps=1)
        inner = unwrap(words)
        command = Command(
            tuple(inner.argv),
            scope.cwd,
            {**scope.exported, **assignments, **inner.assignments},
            wiring.stdin,
            piped=wiring.piped,
            silenced=wiring.silenced,
            background=wiring.background,
            in_final_chain=wiring.decides and not (wiring.piped or wiring.background),
            wrappers=(*wiring.wrappers, *words[: len(words) - len(inner.argv)]),
            redirects=wiring.redirects,
            remote=scope.remote,
            cwd_if_missing=scope.cwd_if_missing,
            feed=wiring.feed,
        )
        if inner.chdir:
            scope = replace(scope.subshell(), cwd=command.path(inner.chdir))
            command = replace(command, cwd=scope.cwd)
        apply_builtin(command, scope, wiring, self._holes, self._home)
        self._makes_folders |= command.program in _MAKE_FOLDERS
        if self._makes_folders:
            scope.cwd_if_missing = None
        if not self._stands_for_others(command, scope, wiring):
            self._record(command)
            self._follow(command, scope, wiring)

    def _record(self, command: Command) -> None:
        if targets := [*(redirect.target for redirect in command.redirects), *written_words(command)]:
            command = replace(command, writes=tuple(dict.fromkeys(filter(None, map(command.path, targets)))))
            text = printed(replace(command, redirects=()))
            for path in command.writes:
                self._files[path] = marks.unmarked(text or "")
        self.commands.append(command)

    def _stands_for_others(self, command: Command, scope: Scope, wiring: Plumbing) -> bool:
        """Read what `eval`, `xargs` or a shell would run, in place of the command itself."""
        program, arguments = command.program, command.argv[1:]
        wiring = replace(wiring, wrappers=command.wrappers[:MOST_WRAPPERS]) if command.wrappers else wiring
        if program == "eval" and arguments and arguments[0].source is None:
            self._read(_joined(arguments), scope, wiring)
        elif program == "xargs":
            self._xargs(command, scope, wiring)
        elif program in ("pwsh", "powershell") and (text := _powershell_given(command)):
            self._read(as_posix(text), scope.subshell(), replace(wiring, stdin=None, checked=False))
        elif program in SHELLS or program in ("su", "runuser"):
            options = read_options(arguments, "-o -O" if program in SHELLS else "-c", in_front=program in SHELLS)
            given = options.values("-c") or options.operands
            if options.has("-c") and given and given[0].source is None:
                self._shell(_joined(given[:1]), given[2:], command, scope, replace(wiring, checked=False))
            elif command.stdin is not None and (options.has("-s") or not given) and not options.has("-n"):
                self._shell(command.stdin, given, command, scope, replace(wiring, stdin=None, checked=False))
            else:
                return False
        else:
            return False
        return True

    def _follow(self, command: Command, scope: Scope, wiring: Plumbing) -> None:
        """Read what the command runs besides its own work."""
        program, wiring = command.program, replace(wiring, redirects=()) if wiring.redirects else wiring
        if program == "find":
            self._find(command, scope, wiring)
        elif inner := run_elsewhere(program, command.argv):
            elsewhere = Scope(None, open_ended=True, remote=True)
            if program == "ssh" or len(inner) == 1:
                self._read(_joined(inner), elsewhere, wiring)
            else:
                self.run(inner, {}, elsewhere, wiring)
        elif self._files and command.argv:
            by_shell = program in SHELLS or program in ("source", ".")
            options = read_options(command.argv[by_shell:], "-o -O", in_front=True)
            file, *arguments = options.operands if options.operands and not options.has("-n") else (Word(),)
            text = self._files.get(command.path(file) or "", "")
            if text and (by_shell or ("/" in file and text.partition("\n")[0].endswith("sh"))):
                self._shell(text, arguments, command, scope, wiring)

    def _shell(self, text: str, arguments: Sequence[Word], command: Command, scope: Scope, wiring: Plumbing) -> None:
        inner = replace(scope.subshell(), arguments=[marks.spelled(word) for word in arguments])
        inner.exported = command.assignments
        inner.values.update({name: [value] for name, value in command.assignments.items()})
        self._read(text, inner, wiring)

    def _xargs(self, command: Command, scope: Scope, wiring: Plumbing) -> None:
        options = read_options(command.argv[1:], _XARGS_OPTIONS, in_front=True)
        if command.stdin is not None:
            items = marks.split(command.stdin)
        else:
            items = self._holes.add("{}", source=None if options.has("-a --arg-file") else command.feed)
        words = options.operands or [Word("echo")]
        if placeholder := options.value("-I -J --replace") or ("{}" if options.has("-i --replace") else ""):
            words = self._filled(words, placeholder, items)
        else:
            words = [*words, *self._holes.words(items)]
        self.run(words, command.assignments, scope.subshell(), replace(wiring, stdin=None, feed=None))

    def _find(self, command: Command, scope: Scope, wiring: Plumbing) -> None:
        words: list[Word] | None = None
        for word in command.argv:
            if words is None:
                words = [] if word in FIND_RUNS else None
            elif word in (";", "+"):
                self.run(self._filled(words, "{}", self._holes.add("{}", source=command)), {}, scope.subshell(), wiring)
                words = None
            else:
                words.append(word)

    def _filled(self, words: Sequence[Word], placeholder: str, items: str) -> list[Word]:
        filled: list[Word] = []
        for word in words:
            self._expander.spend(word.count(placeholder) * len(items))
            spelling = marks.inactive(marks.spelled(word))
            filled += self._holes.words(spelling.replace(placeholder, items)) if placeholder in word else [word]
        return filled


def _powershell_given(command: Command) -> str:
    for index, word in enumerate(command.argv[:10], 1):
        if len(word) > 1 and "-command".startswith(word.lower()):
            return " ".join(command.argv[index:])
    return ""


def _joined(words: Sequence[Word]) -> str:
    return marks.inactive(" ".join(map(marks.spelled, words)))
