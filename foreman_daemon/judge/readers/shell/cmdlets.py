"""PowerShell's cmdlets and `cmd`'s commands, each as the POSIX command that does the same."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

_ALIASES = {
    "remove-item": "ri rm rmdir rd del erase",
    "get-childitem": "gci ls dir",
    "get-item": "gi resolve-path",
    "move-item": "mi mv move",
    "rename-item": "rni ren",
    "copy-item": "cpi cp copy",
    "new-item": "ni",
    "clear-content": "clc",
    "set-content": "out-file tee-object",
    "add-content": "ac",
    "get-content": "gc cat type",
    "set-location": "sl cd chdir",
    "stop-process": "spps kill",
    "get-process": "gps ps",
    "invoke-expression": "iex",
    "write-output": "echo write write-host",
    "select-object": "select sort-object where-object where ? out-null out-string format-table format-list",
    "format-volume": "clear-disk remove-partition",
}
_CMDLETS = {alias: name for name, aliases in _ALIASES.items() for alias in (name, *aliases.split())}
_RENAMED = {
    "push-location": "pushd",
    "pop-location": "popd",
    "get-location": "pwd",
    "select-string": "grep",
    "test-path": "test",
}
# A parameter may be cut short to any of its beginnings. The first that fits is meant.
_SWITCHES = "recurse force whatif confirm append file directory nonewline noclobber raw"
_VALUED = (
    "path literalpath filepath filter include exclude destination name newname value id depth itemtype encoding "
    "erroraction ea inputobject processname"
)
_COMPARED = {"name": "-iname ", "fullname": "-ipath ", "extension": "-iname '*'"}


@dataclass(frozen=True, slots=True)
class Argument:
    text: str  # As a POSIX shell reads it.
    plain: str  # Without quotes.
    listed: "tuple[Argument, ...]" = ()  # The parts of `a, b`.

    @property
    def each(self) -> "tuple[Argument, ...]":
        return self.listed or (self,)


@dataclass(slots=True)
class _Parameters:
    named: dict[str, Argument] = field(default_factory=dict)
    placed: list[Argument] = field(default_factory=list)

    def take(self, *names: str) -> str:
        """The first of these that is given, or else the next that has no name."""
        given = [self.named[name] for name in names if name in self.named] or self.placed[:1]
        if given and given[0] in self.placed:
            self.placed.remove(given[0])
        return given[0].text if given else ""


def translated(program: Argument, arguments: Sequence[Argument], piped: bool, read: Callable[[str], str]) -> str:
    name = program.plain.lower().removesuffix(".exe")
    if name == "cmd" and arguments and arguments[0].plain.lower() == "/c":
        line = " ".join(argument.plain for argument in arguments[1:])
        return f"{{ {read(re.sub(r'(?i) /[qf](?= |$)', '', re.sub(r'(?i) /s(?= |$)', ' -Recurse', line)))}; }}"
    if name == "join-path":
        return "echo " + "/".join(argument.text for argument in arguments if not argument.plain.startswith("-"))
    if name not in _CMDLETS:
        return " ".join([_RENAMED.get(name, program.text), *(argument.text for argument in arguments)])
    given = _parameters(arguments)
    if "whatif" in given.named:
        return ":"
    if _CMDLETS[name] == "invoke-expression":
        return f"{{ {read(arguments[-1].plain if arguments else '')}; }}"
    return _translated(_CMDLETS[name], given, "xargs " * piped)


def _translated(cmdlet: str, given: _Parameters, xargs: str) -> str:
    named, recurse = given.named, "-r " * ("recurse" in given.named)
    path = given.take("path", "literalpath", "filepath", *["name", "processname", "id"] * cmdlet.endswith("process"))
    match cmdlet:
        case "remove-item" if re.match(r"(?i)'?(env|alias|variable|function|hk\w+):", path):
            return ":"
        case "remove-item" if path and named.keys() & {"filter", "include", "exclude"}:
            return f"find {path} {'-maxdepth 0 ' * (not recurse)}{_tests(given)} -delete"
        case "remove-item":
            return f"{xargs * (not path)}rm {recurse}-- {' '.join([path, *(each.text for each in given.placed)])}"
        case "get-childitem":
            return _listing(path, given)
        case "get-item":
            return f"ls -d {path}"
        case "move-item" | "rename-item" | "copy-item":
            program = "cp" if cmdlet == "copy-item" else "mv" if "force" in named else "mv -n"
            return f"{program} -- {path} {given.take('destination', 'newname')}"
        case "new-item" if "dir" in named.get("itemtype", Argument("", "")).plain.lower():
            return f"mkdir -p {path}"
        case "new-item":
            return f"printf %s {given.take('value') or repr('')} > {path}" if "force" in named else f"touch {path}"
        case "clear-content":
            return f"{xargs * (not path)}truncate -s 0 {path}"
        case "set-content" | "add-content":
            value = given.take("value", "inputobject") or ("" if xargs else "''")
            arrow = ">>" if cmdlet == "add-content" or "append" in named else ">"
            return f"echo {value} {arrow} {path}" if value else f"tee {'-a ' * (arrow == '>>')}{path}"
        case "stop-process":
            return f"{'killall' if named.keys() & {'name', 'processname'} else xargs * (not path) + 'kill'} {path}"
        case "get-process":
            return f"pgrep -x {path}" if path and "id" not in named else "ps -e" if not path else f"echo {path}"
        case "format-volume":
            return "diskutil eraseVolume"
    return {"get-content": f"cat {path}", "set-location": f"cd {path}", "write-output": f"echo {path}"}.get(
        cmdlet, "sort"
    )


def _parameters(arguments: Sequence[Argument]) -> _Parameters:
    given, rest = _Parameters(), iter(arguments)
    for argument in rest:
        if not (found := re.fullmatch(r"--?([A-Za-z]+)(?::(.*))?", argument.plain)):
            given.placed.append(argument)
            continue
        spelled = "recurse" if found[1] in ("rf", "fr") else found[1].lower()
        name = next((name for name in f"{_SWITCHES} {_VALUED}".split() if name.startswith(spelled)), spelled)
        if name in _VALUED.split():
            given.named[name] = Argument(shlex.quote(found[2]), found[2]) if found[2] else next(rest, Argument("", ""))
        elif (found[2] or "").lower() != "$false":
            given.named[name] = argument
    return given


def _listing(path: str, given: _Parameters) -> str:
    recurse = "recurse" in given.named
    if given.placed:
        given.named["filter"] = given.placed[0]
    if recurse and (wild := re.fullmatch(r"([^*?]*/)?(\*[\w.*]*)", path)):  # The pattern then applies at every depth.
        path, given.named["filter"] = wild[1] or "", Argument("", wild[2])
    depth = "-maxdepth 0" if "*" in path and not recurse else "-mindepth 1" + " -maxdepth 1" * (not recurse)
    kind = " -type f" * ("file" in given.named) + " -type d" * ("directory" in given.named)
    hidden = "" if "force" in given.named else " \\( -name '.*' -prune -false -o -true \\)"
    return f"find {path or '.'} {depth}{hidden}{kind} {_tests(given)}"


def _tests(given: _Parameters) -> str:
    tests = []
    for name, sign in (("filter", ""), ("include", ""), ("exclude", "! ")):
        if name in given.named:
            either = " -o ".join(f"-iname {shlex.quote(each.plain)}" for each in given.named[name].each)
            tests.append(f"{sign}\\( {either} \\)")
    return " ".join(tests)


def filter_tests(words: Sequence[str]) -> str:
    """A condition of `Where-Object`, as tests of `find`. One that we cannot read becomes a test that is not known."""
    tests = []
    for index, part in enumerate(re.split(r"(?i) (-and|-or) ", " ".join(words))):
        found = re.fullmatch(r"(?i)(?:\$_\.)?(name|fullname|extension) -(eq|ne|like|notlike) ([^$]*)", part)
        if index % 2:
            tests.append(part.lower())
        elif found:
            sign = "! " * (found[2].lower() in ("ne", "notlike"))
            tests.append(sign + _COMPARED[found[1].lower()] + shlex.quote(found[3].replace("\\", "/")))
        else:
            tests.append(f"-where {shlex.quote(part)}")
    return f"\\( {' '.join(tests)} \\)"
