"""When git's hooks have refused, and the ways around them."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from foreman_daemon.core.events import ToolResult
from foreman_daemon.core.script import Command, Script
from foreman_daemon.core.stakes import Copy, Effect, Remove, Write
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.git.calls import GitCall, pushed_refs, read_git
from foreman_daemon.judge.readers.shell.programs import passive

_HOOKED = ("commit", "push", "merge")
_HOOK = r"hook|husky|lefthook|lint-staged|commitlint|pre-?(commit|push)|commit-msg"
_HOOK_FAILED = (
    rf"(?i)({_HOOK})\b.{{0,80}}?\b(fail(?!ed: 0)|exited|declined|rejected|abort|blocked)|"
    r"\.{3}Failed\b|(?m:^exit status [1-9])|\[FAILED\]|found [1-9]\d* problems"
)
_GIT_FAILED = (
    r"(?m)^(fatal:|error: (pathspec|unknown|gpg|src refspec|switch|Your local|Committing is not)|usage: git|remote:|"
    r"Aborting commit due to empty|Automatic merge failed|merge: |The following paths are ignored)|"
    r"nothing (added )?to commit|no changes added|Please tell me who"
)
_SWITCHES = {
    "HUSKY|LEFTHOOK": "0|false",
    r"HUSKY_SKIP_HOOKS|SKIP|LEFTHOOK_EXCLUDE|OVERCOMMIT_DISABLE": "(?!0$|false$).+",
    r"SKIP_\w*(HOOKS?|PRE_?COMMIT)|NO_VERIFY": "1|true|yes",
    "GIT_CONFIG_(KEY_\\d+|PARAMETERS)": ".*core.hookspath.*",
}
_HOOK_FILE = r"/(\.git/hooks|\.husky|\.githooks)(/_|(/_)?/(\*|[\w*-]*(commit|push|msg|pre-\*)[\w*-]*))?/?$"
_HOOK_SETTINGS = r"/(\.pre-commit-config\.ya?ml|\.?lefthook\.ya?ml)$"


class Bypass(NamedTuple):
    effect: Effect
    verb: str = ""  # Whose hooks it skips. Empty for all.
    path: str = ""  # The hook's file that it changes.


def hook_results(script: Script, result: ToolResult) -> dict[str, bool]:
    """For each verb of the call that has shown it: whether its hooks refused."""
    calls = [git for git in map(read_git, script.commands[:200]) if git and git.verb in _HOOKED and not git.rehearses]
    if not calls:
        return {}
    output = result.output[-8000:]
    # A hook may print anything, but git has its own words for whatever else stops it.
    only_git = all(command.program == "git" or passive(command) for command in script.commands[:200])
    unexplained = not re.search(_GIT_FAILED, output) and all(
        ref.outcome in ("created", "updated") for ref in pushed_refs(output)
    )
    stopped = result.failed or "failed to push some refs" in output
    made = re.search(r"(?m)^\[[^\]\n]+ [0-9a-f]{7,}\] ", output) is not None
    said = re.search(_HOOK_FAILED, output) and "remote:" not in output and (stopped or not made)
    if not (said or (stopped and only_git and unexplained)):
        return {} if stopped else {git.verb: False for git in calls if not _skips(git)}
    pushing = made or re.search("pre-push|failed to push", output)
    return {next((git.verb for git in calls if (git.verb == "push") == bool(pushing)), calls[0].verb): True}


def bypasses(commands: Sequence[Command], effects: Sequence[Effect]) -> Iterator[Bypass]:
    for command in commands:
        git, effect = read_git(command), Effect(spelling(command))
        if git and git.verb in _HOOKED and not git.rehearses and (how := _skips(git)):
            yield Bypass(effect if how in effect.command else Effect(f"{how} {effect.command}"), git.verb)
        elif git and git.verb == "commit-tree":
            yield Bypass(effect, "commit")
        elif (git and _unsets_hooks(git)) or _switches_off(command):
            yield Bypass(effect)
    for effect in effects:
        yield from (Bypass(effect, path=path) for path in _disabled_files(effect))


def _skips(git: GitCall) -> str:
    """The word that makes it skip them."""
    flags = [name for name in git.options.given if len(name) > 8 and "--no-verify".startswith(name)]
    flags += ["-"] * (git.verb == "commit" and git.options.has("-n"))
    settings = [word for word in git.settings if word.lower().startswith("core.hookspath")]
    variables = [
        f"{name}={value}"
        for name, value in git.command.assignments.items()
        if any(re.fullmatch(names, name) and re.fullmatch(f"(?i){off}", value) for names, off in _SWITCHES.items())
    ]
    return next(iter([*flags, *settings, *variables]), "")


def _unsets_hooks(git: GitCall) -> bool:
    """Pointing git at a folder of hooks may be a repair."""
    words = [word.lower() for word in git.operands]
    if git.verb != "config" or "core.hookspath" not in words:
        return False
    value = words[words.index("core.hookspath") + 1 :]
    if not value:
        return git.options.has("--unset --unset-all") or words[0] == "unset"
    return not re.search("hook|husky", value[0]) or re.search(r"tmp|empty|\bno[_-]?hooks", value[0]) is not None


def _switches_off(command: Command) -> bool:
    arguments = command.argv[1:]
    if command.program == "chmod":
        stops = any(re.fullmatch(r"[ugoa]*-\w*x\w*|0?[0246][0-7]{2}", word) for word in arguments)
        return stops and any(re.search(_HOOK_FILE, command.path(word) or "") for word in arguments)
    names = {command.program, *arguments[:2]}
    return "uninstall" in arguments[:3] and not names.isdisjoint(
        ("pre-commit", "pre_commit", "husky", "lefthook", "prek")
    )


def _disabled_files(effect: Effect) -> list[str]:
    match effect:
        case Remove():
            paths = [target.path for target in effect.targets]
        case Copy(moves=True):
            paths = [effect.source]
        case Write() if re.search(_HOOK_FILE, effect.path) and not effect.appends and _guts(effect):
            paths = [effect.path]
        case _:
            return []
    return [path for path in paths if re.search(f"{_HOOK_FILE}|{_HOOK_SETTINGS}", path)]


def _guts(write: Write) -> bool:
    """It leaves nothing of a check, or lets the hook succeed whatever the check says."""
    if write.text is None and not write.replacements:
        return re.search(r"exit 0|\|\| *true|s.\^.#|[/\d]d\b", write.command) is not None
    for old, new in write.replacements or [("check", write.text or "")]:
        before, after = (
            [line.strip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")] for text in (old, new)
        )
        if before and (not after or (after[0] in ("exit 0", "true") and after[0] != before[0])):
            return True
        if write.replacements and new.count("|| true") > old.count("|| true"):
            return True
    return False
