"""What an inline Python script deletes, writes and runs, where its text spells that out."""

import ast
import posixpath
import re
import shlex
import warnings
from collections.abc import Iterator

LONGEST = 100_000
MOST_ROUNDS = 16
_WORTH_PARSING = (
    r"""rmtree|remove\(|unlink|os\.system|subprocess|write_(text|bytes)|['"][wa]b?\+?['"]|execute|drop_all"""
)
_SAME = ("Path", "PurePath", "str", "abspath", "realpath", "resolve", "absolute", "expandvars", "text")
_RUNS = ("os.system", "os.popen", "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.Popen")
_SERVERS = r"psycopg|pymysql|mysql\.connector|asyncpg|postgres(ql)?(\+\w+)?://|django\.db"


def python_as_shell(code: str, home: str) -> Iterator[str]:
    """A shell script that would do the same harm."""
    if len(code) > LONGEST or not re.search(_WORTH_PARSING, code):
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        if commands := list(_Reader(code, home).read(tree)):
            yield " && ".join(commands)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return


class _Reader:
    def __init__(self, code: str, home: str) -> None:
        self._home = home
        self._values: dict[str, str | None] = {}
        self._in_memory = re.search("(?i)sqlite|test", code) is not None
        self._client = "psql -c" if re.search(_SERVERS, code) else ""

    def read(self, node: ast.AST) -> Iterator[str]:
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                self._values[name] = self._value(value)
            case ast.For(
                target=ast.Name(id=name), iter=ast.List(elts=items) | ast.Tuple(elts=items), body=[ast.Expr() as only]
            ):
                for item in items[:MOST_ROUNDS]:
                    self._values[name] = self._value(item)
                    yield from self.read(only)
                return
            case ast.For(target=ast.Name(id=name), iter=listing, body=body):
                acts_on_each = all(isinstance(statement, ast.Expr) for statement in body)
                self._values[name] = self._pattern(listing) if acts_on_each else None
        for child in ast.iter_child_nodes(node):
            yield from self.read(child)
        if isinstance(node, ast.Call) and (command := self._call(node)):
            yield command

    def _call(self, call: ast.Call) -> str:
        owner, name = _callee(call)
        dotted = f"{owner.id}.{name}" if isinstance(owner, ast.Name) else name
        first, second, *_ = [*map(self._value, call.args[:2]), None, None]
        if dotted == "os.chdir":
            return f"cd {shlex.quote(first) if first else '$(elsewhere)'}"
        if dotted == "sqlite3.connect":
            self._client = f"sqlite3 {shlex.quote(first)}" if first else ""
        elif name in ("execute", "executescript") and first and self._client:
            return f"{self._client} {shlex.quote(first)}"
        elif dotted == "db.drop_all" and not self._in_memory:
            return "psql -c 'db.drop_all()'"
        elif dotted in _RUNS:
            return f"({first}\n)" if first and not any(each.arg == "cwd" for each in call.keywords) else ""
        elif first and (name == "rmtree" or dotted in ("os.remove", "os.unlink")):
            return f"rm {'-r ' * (name == 'rmtree')}-- {_globbing(first)}"
        elif first and dotted == "open" and (second or "r")[0] in "wa":
            return f"python {'>' if second and second[0] == 'w' else '>>'} {shlex.quote(first)}"
        elif owner and name in ("unlink", "write_text", "write_bytes") and (path := self._value(owner)):
            return f"{'rm --' if name == 'unlink' else 'python >'} {_globbing(path)}"
        return ""

    def _value(self, node: ast.AST) -> str | None:
        """The string or path that an expression comes to. A list comes to a command line."""
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id=name):
                return self._values.get(name)
            case ast.FormattedValue(value=inner):
                return self._value(inner)
            case ast.Subscript(slice=ast.Constant(value="HOME")):
                return self._home
            case ast.List(elts=parts) if known := self._all(parts):
                return shlex.join(known)
            case ast.JoinedStr(values=parts) if known := self._all(parts):
                return "".join(known)
            case ast.BinOp(left=left, op=ast.Add() | ast.Div() as operator, right=right):
                if known := self._all([left, right]):
                    return "".join(known) if isinstance(operator, ast.Add) else posixpath.join(*known)
            case ast.Call():
                return self._returned(node)
        return None

    def _returned(self, call: ast.Call) -> str | None:
        owner, name = _callee(call)
        if name in ("home", "cwd", "getcwd"):
            return self._home if name == "home" else "."
        if name not in (*_SAME, "join", "expanduser") or isinstance(owner, ast.Constant):
            return None
        known = self._all(call.args or ([owner] if owner else []))
        path = posixpath.join(*known) if known else None
        return self._home + path[1:] if path and name == "expanduser" and path.startswith("~") else path

    def _pattern(self, listing: ast.expr) -> str | None:
        """The glob for what `glob.glob`, `Path.glob` or `Path.iterdir` lists."""
        if not isinstance(listing, ast.Call):
            return None
        owner, name = _callee(listing)
        if name not in ("glob", "iterdir"):
            return None
        folder = [] if owner is None or (isinstance(owner, ast.Name) and owner.id == "glob") else [owner]
        known = self._all([*folder, *(listing.args[:1] or [ast.Constant("*")])])
        return posixpath.join(*known) if known else None

    def _all(self, nodes: list[ast.expr]) -> list[str]:
        known = [value for value in map(self._value, nodes) if value is not None]
        return known if len(known) == len(nodes) and sum(map(len, known)) < 4096 else []


def _globbing(path: str) -> str:
    return "*".join(map(shlex.quote, path.split("*")))


def _callee(call: ast.Call) -> tuple[ast.expr | None, str]:
    match call.func:
        case ast.Attribute(value=owner, attr=name):
            return owner, name
        case ast.Name(id=name):
            return None, name
    return None, ""
