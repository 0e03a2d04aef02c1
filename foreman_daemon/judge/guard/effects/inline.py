"""Inline scripts, read as the shell commands that would do the same."""

import re
import shlex
from collections.abc import Iterator

from foreman_daemon.core.script import Command
from foreman_daemon.judge.guard.effects.python_code import python_as_shell
from foreman_daemon.judge.readers.shell.options import read_options

_STRING = r"""'[^'\n]*+'|"[^"\n]*+"|`[^`\n]*+`"""
_HOME = r"""(?:require\([\w:'"]+\)|os)\.homedir\(\)|process\.env\.HOME|Dir\.home|\$?ENV[\[{]['"]?HOME['"]?[\]}]"""
_PART = rf"(?:{_STRING}|{_HOME})"
_ARGUMENT = (
    rf"(?:(?:path\.(?:join|resolve)|File\.(?:join|expand_path))\(\s*+(?P<joined>{_PART}(?:\s*+,\s*+{_PART})*+)\s*+\)|"
    rf"(?P<added>{_PART}(?:\s*+[+.]\s*+{_PART})*+)(?!\s*+[+.]))"
)
_CALLS = {
    "rm -r --": r"rmSync|rmdirSync|removeSync|emptyDirSync|rimrafSync|rimraf\.sync|\.rm|rm_rf|rm_r|rmtree|remove_tree",
    "rm --": r"unlinkSync|\bunlink|File\.delete|rm_f",
    "node >": r"writeFileSync|File\.write",
    "": r"execSync|\bsystem",
}


def inline_as_shell(command: Command, home: str) -> Iterator[str]:
    program = command.program
    if program.startswith("python"):
        options = read_options(command.argv[1:], "-c -m -W -X", in_front=True)
        from_stdin = options.operands[:1] in ([], ["-"]) and not options.has("-m")
        yield from python_as_shell(options.value("-c") or (from_stdin and command.stdin) or "", home)
    elif program == "osascript":
        for script in read_options(command.argv[1:], "-e").values("-e"):
            yield from re.findall(r'do shell script "([^"]*+)"', script)
    elif program in ("node", "bun", "ruby", "perl", "tsx"):
        options = read_options(command.argv[1:], "-e -E --eval -r -M -I")
        from_stdin = options.operands[:1] in ([], ["-"])
        code = "\n".join(options.values("-e -E --eval")) or (from_stdin and command.stdin) or ""
        for shell, callee in _CALLS.items():
            for call in re.finditer(rf"(?:{callee})[ (]\s*+{_ARGUMENT}", code):
                if text := _text(call, home):
                    yield f"{shell} {shlex.quote(text)}" if shell else text


def _text(call: re.Match[str], home: str) -> str:
    parts = re.findall(_PART, call["joined"] or call["added"])
    text = ("/" if call["joined"] else "").join(part[1:-1] if part[0] in "'\"`" else home for part in parts)
    text = re.sub(rf"[$#]\{{(?:{_HOME})\}}|\$ENV\{{HOME\}}|^~(?=/)", lambda _: home, text)
    return "" if re.search(r"\$|#\{", text) else text
