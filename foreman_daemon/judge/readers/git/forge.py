"""What a call does on GitHub or GitLab."""

import re

from foreman_daemon.core.bans import ForgeAct
from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers.shell.options import Options, read_options

_VALUED = "-R --repo -X --method -H --header -f -F --field --raw-field --input -q --jq -b --body -t --title"
# How `gh` or `glab` spells each, as its operands or a request of `api`, and how an MCP tool does.
_ACTS = {
    ForgeAct.MERGE: (r"[pm]r (merge|accept)\b|PUT \S*/(pulls|merge_requests)/[^/]+/merge$", r"^merge_(pull|merge)_req"),
    ForgeAct.OPEN: (r"[pm]r (create|new)\b|POST \S*/(pulls|merge_requests)$", r"^create_(pull|merge)_request$"),
    ForgeAct.COMMENT: (
        r"[pm]r (comment|note|review)\b|POST \S*/(pulls|merge_requests)/\S*(comments|reviews|replies|notes)$",
        r"^(add|create|submit)_\w*(pull_request\w*_(comment|review)|pending_review|merge_request_note)|review_write",
    ),
    ForgeAct.OPEN_ISSUE: (r"issue (create|new)\b|POST \S*/issues$", r"^create_issue$"),
    ForgeAct.COMMENT_ON_ISSUE: (r"issue (comment|note)\b|POST \S*/issues/\S*(comments|notes)$", r"^add_issue_comment"),
}
_UNPROTECTS = r"(DELETE|PUT|PATCH) \S*/(branches/\S+/protection|protected_branches/|rulesets/)"


def acts_of(command: Command) -> list[ForgeAct]:
    request = _request(_options(command))
    return [act for act, (pattern, _) in _ACTS.items() if re.match(pattern, request)]


def acts_of_tool(tool: str) -> list[ForgeAct]:
    name = re.sub(r"^.*(?:__|git(?:hub|lab)[\w-]*?[_-](?=add|create|merge|submit))", "", tool[:200].lower())
    is_of_a_forge = re.search(r"(?i)git|pull_request|merge_request", tool[:200])
    return [act for act, (_, pattern) in _ACTS.items() if is_of_a_forge and re.search(pattern, name)]


def overrides_protection(command: Command) -> bool:
    """It merges past a branch's rules, or changes them."""
    options = _options(command)
    request = _request(options)
    return (request.startswith("pr merge") and options.has("--admin")) or bool(re.match(_UNPROTECTS, request))


def _options(command: Command) -> Options:
    return read_options(command.argv[1:100] if command.program in ("gh", "glab") else (), _VALUED)


def _request(options: Options) -> str:
    """`pr merge 12`, or `PUT repos/a/b/pulls/12/merge`. Empty for a rehearsal."""
    if options.has("--help -h --dry-run --disable-auto"):
        return ""
    if options.operands[:1] != ["api"]:
        return " ".join(options.operands[:3])[:300]
    method = options.value("-X --method") or ("POST" if options.has("-f -F --field --raw-field --input") else "GET")
    return f"{method.upper()} {''.join(options.operands[1:2])[:300]}"
