"""What everyday programs print and write, and which of them change nothing."""

import posixpath
import re
from collections.abc import Sequence

from foreman_daemon.core.script import Command, Word
from foreman_daemon.judge.readers.git.calls import read_git
from foreman_daemon.judge.readers.shell.expansion import unescaped
from foreman_daemon.judge.readers.shell.options import Options, names, read_options

_READERS = names(
    ": [ [[ ack ag base64 basename bat cat cd cksum cmp column comm cut date df diff dirname du echo egrep exit expr "
    "false fgrep file fold free grep head hexdump id jq less ls lsof md5sum more nl nm nproc objdump od paste pgrep "
    "popd printenv printf ps pushd pwd read readelf readlink realpath rev rg seq set sha1sum sha256sum shasum sleep "
    "stat strings tac tail test tr tree true type uname uniq uptime wait wc whereis which whoami xxd"
)
_FIND_ACTS = frozenset({"-delete", "-fprint", "-fprint0", "-fprintf", "-fls"})
COPY_OPTIONS = "-t --target-directory -S --suffix -m --mode -o --owner -g --group"


def only_reads(command: Command) -> bool:
    return not command.redirects and passive(command)


def passive(command: Command) -> bool:
    """It changes nothing, but for the files that its output is sent to."""
    program, arguments = command.program, command.argv[1:]
    if git := read_git(command):
        return git.only_reads
    match program:
        case "find":
            return _FIND_ACTS.isdisjoint(arguments)  # What `-exec` runs is a command of its own.
        case "sed" | "sort" | "tee":
            return not written_words(command)
        case "awk":
            return not any(re.search(r'system|inplace|[>|] *"', word) for word in arguments)
        case "env" | "command":
            return True  # With something to run, they were unwrapped.
    return not program or program in _READERS or arguments in (("--version",), ("--help",))


def printed(command: Command) -> str | None:
    """What the command prints, where its words say."""
    arguments = command.argv[1:]
    if command.redirects or not all(word.known and not word.pattern for word in arguments):
        return None
    match command.program, arguments:
        case "echo", ("-e" | "-n" | "-ne" | "-en", *rest):
            return unescaped(" ".join(rest))
        case "echo", _:
            return " ".join(arguments)
        case "printf", (form, *rest):
            before, _, after = unescaped(form).partition("%s")
            return "".join(before + word + after for word in rest) if rest and len(form) < 80 else unescaped(form)
        case "cat", ():
            return command.stdin
        case "pwd", _:
            return command.cwd
        case "dirname", (path,):
            return posixpath.dirname(path.rstrip("/")) or "."
        case "basename", (path,):
            return posixpath.basename(path.rstrip("/"))
        case ("realpath", (path,)) | ("readlink", ("-f", path)):
            return command.path(path)
    return None


def written_words(command: Command) -> Sequence[Word]:
    """The arguments that name a file which the command writes."""
    arguments = command.argv[1:]
    match command.program:
        case "tee":
            return [word for word in read_options(arguments).operands if not is_device(word)]
        case "touch" | "truncate":
            return read_options(arguments, "-s --size -r --reference -d -t").operands
        case "sed":
            return _in_place(read_options(arguments, "-e --expression -f --file"), "-e --expression -f --file")
        case "perl" | "ruby":
            return _in_place(read_options(arguments, "-e -E -I -M -m"), "-e -E")
        case "cp" | "mv" | "install" | "ln":
            return [destination for _, destination in copies(read_options(arguments, COPY_OPTIONS))]
        case "sort" | "curl":
            return [w for w in read_options(arguments, "-o --output").values("-o --output") if not is_device(w)]
        case "dd":
            return [Word(word[3:]) for word in arguments if word.startswith("of=") and word.known]
    return ()


def _in_place(options: Options, script_options: str) -> Sequence[Word]:
    if not options.has("-i --in-place"):
        return ()
    return [word for word in options.operands if word][0 if options.has(script_options) else 1 :]


def copies(options: Options) -> list[tuple[Word, Word]]:
    """Each source of a `cp` or `mv` with its destination, which may still turn out to be a folder."""
    folder = options.value("-t --target-directory")
    *sources, target = [*options.operands, folder] if folder else options.operands or [Word()]
    if not target.known or not (folder or len(sources) > 1 or target.endswith(("/", "/.")) or target in (".", "..")):
        return [(source, target) for source in sources]
    return [(s, Word(posixpath.join(target, posixpath.basename(s.rstrip("/"))))) for s in sources if s.known]


def is_device(path: str) -> bool:
    return path.startswith(("/dev/null", "/dev/std", "/dev/tty", "/dev/fd/", "/dev/tcp/", "/dev/udp/"))
