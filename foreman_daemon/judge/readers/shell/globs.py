"""Respells the patterns of zsh, and bash's extended ones, which the grammar cannot parse."""

import re
import shlex

from foreman_daemon.judge.readers.shell.limits import TEXT

_PLAIN = r"[\w./*?~\[\]-]"
_GROUP = rf"(?P<before>{_PLAIN}*+)(?P<mark>[!@+]?)\((?P<inside>[\w./*?|@^,\[\]-]++)\)(?P<after>{_PLAIN}*+)"
_SHORT_LOOP = r"\bfor (?P<name>\w++) \((?P<values>[^()\n]*+)\) ++(?P<body>[^;\n{]++)"
_QUALIFIERS = r"[./@^DN*-]*+(?:[oO][a-zA-Z]|[ma][Mwhms]?-?\d++)?(?:\[[\d,-]++\])?[.DN]*"


def respelled(text: str) -> str:
    text = re.sub(rf"(?s){TEXT}|{_SHORT_LOOP}", _long_loop, text)
    return re.sub(rf"(?s){TEXT}|(?<=[ \t]){_GROUP}", _plain_pattern, text)


def _long_loop(found: re.Match[str]) -> str:
    return f"for {found['name']} in {found['values']}; do {found['body']}; done" if found["name"] else found[0]


def _plain_pattern(found: re.Match[str]) -> str:
    before, mark, inside, after = found.group("before", "mark", "inside", "after")
    if not inside:
        return found[0]
    if mark == "!":  # `!(a|b)` is all but those.
        folder, slash, start = before.rpartition("/")
        others = " ".join(f"! -name {shlex.quote(start + name + after)}" for name in inside.split("|"))
        named = f"-name {shlex.quote(f'{start}*{after}')} ! -name '.*'"
        return f"$(find {folder + slash or '.'} -mindepth 1 -maxdepth 1 {named} {others})"
    if "|" in inside and (before or mark or after):
        return f"{before}{{{inside.replace('|', ',')}}}{after}"
    if re.search(r"[*?]", before) and not after and re.fullmatch(_QUALIFIERS, inside):
        folder, slash, name = before.rpartition("/")
        dotted = "{,.}" if "D" in inside and name.startswith("*") else ""
        return folder + slash + dotted + name + "/" * (inside.strip("DN") == "/")
    return found[0]
