"""The screen of `foremand digest`."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from foreman_daemon.cli import wording
from foreman_daemon.cli.common import Json
from foreman_daemon.cli.screens import digest_words as words
from foreman_daemon.cli.screens.console import STYLES, fitted
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.core.text import counted

Cell = tuple[str, str]  # Its text and its style.
Line = list[Cell]
# The jobs that are folded into a count, in this order, until the digest fits a terminal.
FOLDS = ((), ("no-change",), ("no-change", "verified"))


def print_digest(output: Console, digest: Json, everything: bool) -> None:
    """A pipe gets every job, and each line whole."""
    if not output.is_terminal:
        print("\n".join("".join(text for text, _ in line).rstrip() for line in _lines(digest, ())))
        return
    for folded in FOLDS:
        lines = list(_lines(digest, folded))
        if everything or len(lines) < output.height:
            break
    output.print(Text("\n").join(fitted(Text.assemble(*line), output.width) for line in lines), soft_wrap=True)


def _lines(digest: Json, folded: Sequence[str]) -> Iterator[Line]:
    yield [(words.heading(digest), "bold")]
    if not digest["repositories"]:
        yield [(words.NO_JOBS, "dim")]
        return
    yield from [[], *_attention(digest), [], *_repositories(digest, folded), [], *_rules(digest)]


def _attention(digest: Json) -> Iterator[Line]:
    yield [("Needs attention", "bold red")] if digest["attention"] else [(words.NOTHING_OPEN, "green")]
    names = words.short_names(digest)
    yield from _aligned(
        [
            [
                (names[each["repository"]], "blue"),
                (each["kind"], "red" if each["kind"] in ("failing", "ci", "halted") else "yellow"),
                (f"#{each['decision_id']}", "dim"),
                (words.concern(each), ""),
            ]
            for each in digest["attention"]
        ]
    )


def _repositories(digest: Json, folded: Sequence[str]) -> Iterator[Line]:
    flagged, form = {each["decision_id"] for each in digest["attention"]}, words.clock_form(digest)

    def is_folded(job: Json) -> bool:
        return job["outcome"] in folded and job["decision_id"] not in flagged

    jobs = [job for each in digest["repositories"] for job in each["jobs"] if not is_folded(job)]
    rows = _aligned([_job(job, form) for job in jobs])
    for repository in digest["repositories"]:
        hidden = [words.outcome(job).text for job in repository["jobs"] if is_folded(job)]
        counts = ", ".join(f"{hidden.count(outcome)} {outcome}" for outcome in dict.fromkeys(hidden))
        note = f"  not listed: {counts} (--all)" if hidden else ""
        yield [(one_line(wording.from_home(repository["path"])), "bold blue"), (note, "dim")]
        yield from (next(rows) for _ in range(len(repository["jobs"]) - len(hidden)))


def _job(job: Json, clock_form: str) -> Line:
    outcome, amounts = words.outcome(job), (("file", job["files_changed"]), ("commit", len(job["commits"])))
    return [
        (wording.moment(job["started_at"], clock_form), "dim"),
        (wording.duration(job["seconds"]), "dim"),
        (job["client"], ""),
        (outcome.text, STYLES[outcome.tone]),
        (", ".join(counted(number, noun) for noun, number in amounts if number), "dim"),
        (words.title(job), ""),
    ]


def _rules(digest: Json) -> Iterator[Line]:
    yield [("By rule", "bold")] if digest["rules"] else [(words.NO_OBJECTIONS, "dim")]
    counts = words.counts_by_rule(digest)
    yield from _aligned([[(rule, ""), (", ".join(each.text for each in own), "dim")] for rule, own in counts.items()])


def _aligned(rows: list[Line]) -> Iterator[Line]:
    """Indented, in columns. A column with nothing in it takes no room."""
    rows = [[(one_line(text), style) for text, style in row] for row in rows]
    widths = [max(cell_len(text) for text, _ in column) for column in list(zip(*rows, strict=True))[:-1]]
    for *cells, (last, last_style) in rows:
        padded = zip(cells, widths, strict=True)
        yield [
            *((f"  {text}{' ' * (width - cell_len(text))}", style) for (text, style), width in padded if width),
            (f"  {last}", last_style),
        ]
