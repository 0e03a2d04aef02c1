"""The user's slash commands. A hook is told only what was typed, so the command's text is read from its file."""

import os
import re
from collections.abc import Mapping

from foreman_daemon.core.events import Template
from foreman_daemon.core.paths import ancestry
from foreman_daemon.hosts.hook_input import read_tail
from foreman_daemon.workspace.git import find_root

FILE_LIMIT = 64 * 1024
MOST_PLACEHOLDERS = 20
ARGUMENTS_LIMIT = 4000
_TYPED = re.compile(r"/(\w[\w.-]{0,99}(?::\w[\w.-]{0,99}){0,5})(?:\s+|$)")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)", re.DOTALL)
_FOR_THE_USER_ALONE = re.compile(r"""^disable-model-invocation: *["']?true\b""", re.IGNORECASE | re.MULTILINE)
_PLACEHOLDER = re.compile(r"\$ARGUMENTS\[(\d)\]|\$(\d)\b|\$ARGUMENTS")
_RUN_BY_THE_HOST = re.compile(r"!`[^`\n]*`")


def project_folders(cwd: str) -> list[str]:
    """The `.claude` folders from `cwd` up to the top of its repository."""
    top = find_root(cwd) or cwd
    return [f"{folder}/.claude" for folder in ancestry(cwd) if len(folder) >= len(top)]


def template_of(prompt: str, cwd: str, variables: Mapping[str, str]) -> Template | None:
    """None for a skill that the model may start too: that is a manual, most often somebody else's."""
    if not (typed := _TYPED.match(prompt)):
        return None
    own = variables.get("CLAUDE_CONFIG_DIR") or f"{variables.get('HOME') or os.path.expanduser('~')}/.claude"
    folders, name = [own, *project_folders(cwd)], typed[1].replace(":", "/")
    skills = [f"{folder}/skills/{name}/SKILL.md" for folder in folders]
    paths = [*skills, *(f"{folder}/commands/{name}.md" for folder in folders)]
    path = next(filter(os.path.isfile, paths), "")
    content = read_tail(path, FILE_LIMIT)
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    front = _FRONT_MATTER.match(text)
    if not 0 < len(content) < FILE_LIMIT or (path in skills and not (front and _FOR_THE_USER_ALONE.search(front[0]))):
        return None
    body = _RUN_BY_THE_HOST.sub("", text[front.end() :] if front else text)
    return Template(os.path.realpath(path), _filled(body, prompt[typed.end() :][:ARGUMENTS_LIMIT]).strip())


def _filled(body: str, arguments: str) -> str:
    def value(placeholder: re.Match[str]) -> str:
        place = placeholder[1] or placeholder[2]
        return "".join(arguments.split()[int(place) : int(place) + 1]) if place else arguments

    return _PLACEHOLDER.sub(value, body, MOST_PLACEHOLDERS)
