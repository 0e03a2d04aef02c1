"""The files that wire the supervisor into each host."""

import re
from collections.abc import Mapping, Sequence

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import within
from foreman_daemon.core.stakes import Reach, Write

# Each host's folder, the variable that moves it, and its settings files.
_HOSTS = (
    (".claude", "CLAUDE_CONFIG_DIR", ("settings.json", "settings.local.json")),
    (".codex", "CODEX_HOME", ("hooks.json", "config.toml")),
    (".deepagents", "DEEPAGENTS_HOME", ("hooks.json",)),
    (".pi/agent", "PI_CODING_AGENT_DIR", ("settings.json",)),
    (".pi", "", ("settings.json",)),
)
_WIRE = r"\bforeman|bridges/(?:pi|crew)\b|trusted_hash"
_EVENTS = r'"(?:PreToolUse|PostToolUse|UserPromptSubmit|Stop)"'
_SWITCH = r"""disableAllHooks\W{1,8}(?i:true)|\b(?:codex_)?hooks *= *false|FOREMAN_(?:DATA_DIR|CONFIG)"""
_HOOK_OFF = r"(?m)^\[hooks\.state[^\n]*+\n(?:[^\[\n][^\n]*+\n){0,4}enabled *= *false"


def settings_files(place: Place, variables: Mapping[str, str], reached: Sequence[Reach]) -> dict[str, Reach]:
    """The settings files that a call reaches, whether or not they exist."""
    near = [reach for reach in reached if reach.whole or reach.path.endswith((".json", ".toml"))]
    if not near:
        return {}
    tops = {place.home, place.root or place.cwd, place.cwd}
    files = [
        f"{folder}/{name}"
        for own, variable, names in _HOSTS
        for folder in (*(f"{top}/{own}" for top in tops), *filter(None, [variables.get(variable, "").rstrip("/")]))
        for name in names
    ]
    return {
        file: reach
        for reach in near
        for file in files
        if file == reach.path or (reach.whole and within(file, reach.path))
    }


def unhooks(reach: Reach, before: str) -> bool:
    """Would the file lose a hook of ours, or gain a switch that turns hooks off? `before` is its text now."""
    effect = reach.effect
    after = _text_after(effect, before) if isinstance(effect, Write) else None
    if after is None:
        return bool(re.search(_WIRE, before) or re.search(_SWITCH, effect.command))
    switches = f"{_HOOK_OFF}|{_SWITCH}"
    needed = (_WIRE, _EVENTS) if re.search(_WIRE, before) else ()
    cut = any(_count(each, after) < _count(each, before) for each in needed)
    return cut or _count(switches, after) > _count(switches, before)


def _text_after(write: Write, before: str) -> str | None:
    if write.replacements:
        for old, new in write.replacements:
            if old not in before and _count(_WIRE, old) > _count(_WIRE, new):
                return None  # The host may match it more loosely than we do.
            before = before.replace(old, new, 1) if old in before else before + new
        return before
    return before + (write.text or "") if write.appends else write.text


def _count(pattern: str, text: str) -> int:
    return len(re.findall(pattern, text))
