"""Tells the user's own words in a prompt from what a host delivers there for agents, channels and tools.

A wrapper is known by what it says of itself, since each release of a host adds some. This is in `client/` because the
shim needs it during a pause.
"""

import re

_MARKUP = re.compile(
    r"^ {0,3}(?P<fence>```|~~~)[^`\n]*$|`[^`\n]{1,400}`"
    r"""|<(?P<name>[A-Za-z][\w:.-]{0,80})(?P<attributes>\s(?:"[^"\n]{0,2000}"|[^<>"]){0,2000}+)?>""",
    re.MULTILINE,
)
_ORIGIN = re.compile(r"(?i)\s(?:from|sender|source|origin|author|server|channel|(?:sub)?agent|teammate|peer)[\w-]*\s*=")
# Words in an element's name: of one that a user writes whatever else the name holds, of one that is delivered, and of
# one that is more likely the user's.
_TYPED = re.compile(r"\b(?:instructions?|rules?|constraints?|requirements?|guidelines?|pasted|error|commit)\b|^user\b")
_DELIVERED = re.compile(
    r"\b(?:(?:sub)?agent|teammate|peer|coordinator|session|channel|bot|message|msg|mail|inbox|notification|reminder"
    r"|relay|wake|scheduled|event|(?:web)?hook|tool|mcp|ide|result|stdout|stderr)s?\b"
)
_LIKELY_TYPED = re.compile(r"\b(?:my|task|prompt|request|goal|context|note|description|criteria|plan|step)s?\b")
# How a prompt begins that is all the host's, and what a host writes below a wrapper.
_HOSTS_PROMPT = re.compile(
    r"\s*(?:\[SYSTEM NOTIFICATION|\[SCHEDULED TASK|(?:Another Claude session|A peer session|The coordinator) sent a "
    r"message|A message arrived from [^\n]*\n<|You have not yet marked the task as complete)"
)
_HOSTS_LINE = re.compile(r"(?m)^(?:Read the output file to retrieve the result|Full transcript available at): .*")


def own_words(prompt: str) -> str | None:
    """The prompt without its wrappers, or None if nothing of it is the user's."""
    if _HOSTS_PROMPT.match(prompt):
        return None
    ends = {closing[1].lower(): closing.end() for closing in re.finditer(r"</([\w:.-]{1,81})\s?>", prompt)}
    first, last = len(prompt) - len(prompt.lstrip()), len(prompt.rstrip())
    kept, kept_from, at = [], 0, 0
    while found := _MARKUP.search(prompt, at):
        at = found.end()
        if found["fence"]:
            at = max(at, prompt.find(f"\n{found['fence']}", at) + 4)
        elif found["name"]:
            # To the last closing tag of its name, because the sender may have written one too.
            end = ends.get(found["name"].lower(), 0)
            if _is_a_wrapper(found, closed=end > at, opens=found.start() == first, closes=end == last):
                kept.append(prompt[kept_from : found.start()])
                kept_from = at = end if end > at else len(prompt)
    if not kept:
        return prompt
    return _HOSTS_LINE.sub("", "\n".join([*kept, prompt[kept_from:]])).strip() or None


def _is_a_wrapper(tag: re.Match[str], closed: bool, opens: bool, closes: bool) -> bool:
    """`opens` and `closes` say whether the prompt begins and ends with this element."""
    words = " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+", tag["name"])).lower()
    attributes = (tag["attributes"] or "").rstrip()
    begins_line = opens or tag.string[tag.start() - 1] == "\n"
    if attributes.endswith("/"):
        return False
    if _ORIGIN.search(attributes):
        return closed or begins_line
    if _TYPED.search(words):
        return False
    if _DELIVERED.search(words):
        return closed or (opens and " " in words and not tag.string.startswith(" ", tag.end()))
    is_unfamiliar = " " in words and not _LIKELY_TYPED.search(words)
    return is_unfamiliar and closed and ((opens and closes) or (begins_line and bool(attributes)))
