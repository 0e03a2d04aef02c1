"""The checks that a project's CI or its user asks for, and that were not seen to run on the code of a job."""

import posixpath
import shlex
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence

from foreman_daemon.core.bans import PROMPT_SOURCE
from foreman_daemon.core.case import View
from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.project_checks import ProjectCheck
from foreman_daemon.core.receipt import CheckStatus, ReceiptCheck
from foreman_daemon.core.redaction import redact_words
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.core.watches import LateChecks
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.facts import LATE
from foreman_daemon.judge.finish.required import unmet_in
from foreman_daemon.judge.finish.standing import standing_of
from foreman_daemon.judge.finish.tree_runs import TreeRuns, WantedPart, trees_of
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.purposes import FORMAT, OF_CODE, CheckPurpose
from foreman_daemon.judge.readers.language.requirements.commands import kinds_of
from foreman_daemon.judge.readers.shell.options import names
from foreman_daemon.judge.readers.shell.reader import read_script

MOST_NAMED = 3
LONGEST_SHOWN = 60

_LEADS = {"not-run": "Not run", "unknown": "Run, but the output showed no result"}
_KINDS: dict[str, CheckKind] = {FORMAT: CheckKind.LINT, **{kind: kind for kind in OF_CODE}}
# They pack the code or build its docs. Nobody runs them after each change.
_PACKERS = names(
    "build uv poetry hatch pdm maturin gem npm docker docker-compose podman mkdocs sphinx-build vitepress docusaurus"
)
_OCCASIONS = names("doc website release bench benchmark example storybook wasm")


def not_run(view: View, files: Sequence[str]) -> Iterator[ReceiptCheck]:
    """`files` are from the top of the job's changes. Whether all the tests ran is told apart from this."""
    late = view.known(LATE) or LateChecks()
    running = {watch.kind for watch in late.running}
    for tree in trees_of(view):
        if not any(result.status == "passed" for result in late.ci):
            yield from (row for row in _of_project(tree, tree.own(files)) if row.kind not in running)
        prompts = [each for each in view.session.instructions.requirements if each.source == PROMPT_SOURCE]
        for each in unmet_in(tree, prompts, tree.own(files)):
            kind = min(kinds_of(each.command), default=CheckKind.OTHER)
            yield from [ReceiptCheck(kind=kind, command=each.command, status="not-run", source="your prompt")] * (
                kind is not CheckKind.TESTS
            )


def tests_not_run(view: View) -> ReceiptCheck:
    checks = (check for tree in trees_of(view) for check in tree.checks.expected if CheckKind.TESTS in check.kinds)
    found = next(checks, None)
    return _row(found, CheckKind.TESTS) if found else ReceiptCheck(kind=CheckKind.TESTS, command="", status="not-run")


def said_of(view: View, rows: Sequence[ReceiptCheck]) -> list[str]:
    named: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        named[_LEADS[row.status]].append(f"`{_shortened(view, row.command)}` ({row.source})")
    return [f"{lead}: {listing(commands, MOST_NAMED)}." for lead, commands in named.items()]


def _shortened(view: View, command: str) -> str:
    """A long one loses what only starts it, such as `uv run --locked`, and then its end."""
    commands = read_script(command, view.place, {}).commands if len(command) > LONGEST_SHOWN else ()
    bare = shlex.join(commands[0].argv) if len(commands) == 1 else command
    return textwrap.shorten(bare, LONGEST_SHOWN, placeholder=" ...")


def _of_project(tree: TreeRuns, files: Sequence[str]) -> Iterator[ReceiptCheck]:
    """CI often has one check in several variants, and builds for several ends. The first stands for the rest."""
    told: set[tuple[str, ...]] = set()
    for check in tree.checks.expected:
        missing = []
        for part in tree.wanted(check.parts):
            own, read = _everyday(check, part), [path for path in files if part.reads(path, with_settings=True)]
            if own and read:
                key = own.name, "" if own.name == CheckKind.BUILD else own.tool, own.language, part.folder
                if key not in told and (status := _shortfall(tree, part, read)):
                    missing.append(_row(check, _KINDS[own.name], status))
                told.add(key)
        yield from missing[:1]


def _everyday(check: ProjectCheck, part: WantedPart) -> CheckPurpose | None:
    """What it checks, unless it runs tests, or is a build for an occasion."""
    own = next((each for each in part.purposes if each.name in _KINDS), None)
    if own is None or any(each.name == CheckKind.TESTS for each in part.purposes):
        return None
    is_special = own.tool in _PACKERS or _OCCASIONS & paths.words_in(" ".join([part.folder, *check.argv]))
    return None if own.name == CheckKind.BUILD and is_special else own


def _shortfall(tree: TreeRuns, part: WantedPart, files: Sequence[str]) -> CheckStatus | None:
    """None if it has run. One that failed in this job, and has not run since, is on the receipt already."""
    changes, began = tree.view.known(CHANGES), standing_of(tree.view).began
    named = {tree.evidence.prefix + path for path in files}
    times = [
        each.changed_at
        for each in (changes.files if changes else ())
        if each.path in named and each.status != "deleted"
    ]
    runs = [run for run, is_likely in tree.runs_of(part, files) if is_likely]
    if any(run.status == "failed" and run.at >= began for run in runs):
        return None
    met = {run.status for run in runs if run.went_well and tree.has_met(run, files, max([began, *times]))}
    if not met:
        return "not-run"
    return "unknown" if met == {"unknown"} else None


def _row(check: ProjectCheck, kind: CheckKind, status: CheckStatus = "not-run") -> ReceiptCheck:
    command = f"cd {shlex.quote(check.folder)} && " * bool(check.folder) + shlex.join(redact_words(check.argv))
    source = check.source if check.origin != "ci" else posixpath.basename(check.source)
    return ReceiptCheck(kind=kind, command=excerpt(command, 300), status=status, source=excerpt(source, 200))
