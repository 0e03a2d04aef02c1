"""`foremand digest --format markdown`."""

import re
from collections.abc import Iterable, Iterator

from foreman_daemon.cli import wording
from foreman_daemon.cli.common import Json
from foreman_daemon.cli.screens import digest_words as words
from foreman_daemon.cli.terminal import one_line

MOST_FILES = 5


def markdown(digest: Json) -> str:
    return "\n\n".join(_blocks(digest))


def _blocks(digest: Json) -> Iterator[str]:
    yield f"# {words.heading(digest)}"
    if not digest["repositories"]:
        yield words.NO_JOBS
        return
    names, form = words.short_names(digest), words.clock_form(digest)
    yield "## Needs attention"
    concerns = [
        (names[each["repository"]], each["kind"], words.concern(each), each["job"], each["decision_id"])
        for each in digest["attention"]
    ]
    yield _table(("repository", "kind", "what", "job", "decision"), concerns) if concerns else words.NOTHING_OPEN
    for repository in digest["repositories"]:
        yield f"## {escaped(wording.from_home(repository['path']))}"
        columns = "start", "time", "host", "outcome", "job", "files", "commits"
        yield _table(columns, (_job(job, form) for job in repository["jobs"]))
    yield "## By rule"
    counts = [(rule, ", ".join(each.text for each in own)) for rule, own in words.counts_by_rule(digest).items()]
    yield _table(("rule", "count"), counts) if counts else words.NO_OBJECTIONS


def _job(job: Json, clock_form: str) -> tuple[str, ...]:
    more = (job["files_changed"] or 0) - MOST_FILES
    return (
        wording.moment(job["started_at"], clock_form),
        wording.duration(job["seconds"]),
        job["client"],
        words.outcome(job).text,
        words.title(job),
        ", ".join(job["files"][:MOST_FILES]) + (f" and {more} more" if more > 0 else ""),
        "; ".join(job["commits"]),
    )


def _table(columns: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [columns, ["---"] * len(columns), *(map(escaped, row) for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def escaped(text: str) -> str:
    """One line that makes no markup, link or image, and ends no cell."""
    return re.sub(r"[\\`*\[\]<>|&~$#@!]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.", r"\\\g<0>", one_line(text))
