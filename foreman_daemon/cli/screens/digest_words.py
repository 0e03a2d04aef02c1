"""The words of a digest, the same as text and as Markdown."""

import os
from collections import Counter, defaultdict

from foreman_daemon.cli import wording
from foreman_daemon.cli.common import Json
from foreman_daemon.cli.wording import StyledText
from foreman_daemon.core.text import counted

NO_JOBS = "No jobs. `--since` looks further back, as in `foremand digest --since 7d`."
NOTHING_OPEN = "Nothing needs attention."
NO_OBJECTIONS = "No rule objected."
_UNDECIDED = {
    "halted": StyledText("halted", "bad"),
    "sent-back": StyledText("sent back", "warn"),
    "working": StyledText("working", "busy"),
    "unfinished": StyledText("unfinished", "warn"),
}


def heading(digest: Json) -> str:
    number = len(digest["repositories"])
    jobs = counted(sum(len(each["jobs"]) for each in digest["repositories"]), "job")
    places = f" in {number} {'repository' if number == 1 else 'repositories'}" if number else ""
    return f"{jobs}{places} since {wording.moment(digest['since'], '%a %Y-%m-%d %H:%M')}"


def short_names(digest: Json) -> dict[str, str]:
    """A repository by its folder's name, unless another has the same."""
    names = {each["path"]: os.path.basename(each["path"]) or "/" for each in digest["repositories"]}
    uses = Counter(names.values())
    return {path: name if uses[name] == 1 else wording.from_home(path) for path, name in names.items()}


def clock_form(digest: Json) -> str:
    starts = [job["started_at"] for each in digest["repositories"] for job in each["jobs"]]
    days = {wording.moment(at, "%F") for at in (digest["since"], min(starts), max(starts))} if starts else ()
    return "%m-%d %H:%M" if len(days) > 1 else "%H:%M"


def outcome(job: Json) -> StyledText:
    return _UNDECIDED.get(job["outcome"]) or wording.outcome(job)


def title(job: Json) -> str:
    return ("Subagent: " if job["subagent"] else "") + (job["job"] or "(begun before supervision)")


def counts_by_rule(digest: Json) -> dict[str, list[StyledText]]:
    """Such as `2 blocked` and `1 would send back`."""
    counts: dict[str, Counter[StyledText]] = defaultdict(Counter)
    for each in digest["rules"]:
        said = wording.verdict(each["kind"], each["action"], each["action"] if each["withheld"] else "")
        counts[each["rule"]][said] += each["count"]
    return {
        rule: [StyledText(f"{number:,} {said.text}", said.tone) for said, number in own.items()]
        for rule, own in sorted(counts.items(), key=lambda each: -each[1].total())
    }


def concern(each: Json) -> str:
    is_of_a_branch = each["kind"] == "failing" and each["branch"]
    return f"{each['text']} (on {each['branch']})" if is_of_a_branch else str(each["text"])
