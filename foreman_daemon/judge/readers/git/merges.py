"""The branches that a command has merged, as it and its output tell."""

import re

from foreman_daemon.core.script import Command
from foreman_daemon.judge.readers.git.calls import read_git
from foreman_daemon.judge.readers.shell.options import read_options

SOME_BRANCH = "*"  # Of a pull request that was named by its number, or not at all.
_VALUED = (
    "-R --repo -t --subject -b --body -F --body-file -A --author-email --match-head-commit -m --message --json -q --jq"
)
_FAILED = (
    r"(?im)^(X |error\b|fatal:|failed\b|GraphQL:|HTTP [45])|not mergeable|CONFLICT|merge failed|"
    r"will be (automatically merged|added to)|merge queue|will merge when"
)
_MERGED = r"""(?im)^\W*(state\W+)?merged\W*$|"state": ?"merged\""""
_NAMED = r"""(?m)(?:pull request \S+ \((.+)\)$|Deleted (?:remote|local) branch (\S+)|"headRefName": ?"([^"]+)")"""


def merged_by(command: Command, output: str) -> list[str]:
    """For a command that succeeded. Each as its `slug`. A pull request's title counts: it often spells the branch."""
    if git := read_git(command):
        merges = git.verb == "merge" and not re.search(_FAILED, output)
        return [slug(name) for name in git.operands if name.known] if merges else []
    if command.program not in ("gh", "glab"):
        return []
    options = read_options(command.argv[1:], _VALUED)
    match options.operands:
        case ["pr" | "mr", "merge", *named] if not options.has("--auto --disable-auto --help"):
            done = not re.search(_FAILED, output)
        case ["pr" | "mr", "view", *named]:
            done = re.search(_MERGED, output) is not None
        case _:
            return []
    names = [name for name in named[:1] if name.known and not re.fullmatch(r"[#!]?\d+|https?://.*", name)]
    told = re.findall(_NAMED, output)[:3]
    names_branch = names or any(found[1] or found[2] for found in told)
    found = [*map(slug, [*names, *map("".join, told)]), *([] if names_branch else [SOME_BRANCH])]
    return found if done else []


def slug(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower()).strip("-")[:80]
