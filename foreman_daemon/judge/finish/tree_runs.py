"""What has run in one tree of a job, and whether that was a given check. Paths are from the top of that tree."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.evidence import EVERY_FILE, Placed, Status, TreeEvidence
from foreman_daemon.core.ledger import TriedCommand
from foreman_daemon.core.project_checks import Part, TreeChecks
from foreman_daemon.core.script import Command, Word, is_below, within
from foreman_daemon.judge.facts import CHANGES, own_changes
from foreman_daemon.judge.finish.facts import PROJECT_CHECKS
from foreman_daemon.judge.finish.results import VOLUME
from foreman_daemon.judge.finish.standing import standing_of
from foreman_daemon.judge.finish.tried import MOST_TRIED, tried_in
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.purposes import ANYTHING, FORMAT, OWN_JOB, CheckPurpose, purposes_of
from foreman_daemon.judge.readers.git.calls import read_git


@dataclass(frozen=True, slots=True)
class TreeRun:
    part: Part  # With no words, it may have been anything.
    at: float
    placed: Placed | None = None  # Without a result, only its time tells which code it met.
    went_well: bool = True

    @property
    def status(self) -> Status | None:
        return self.placed.result.status if self.placed else None


@dataclass(frozen=True, slots=True)
class WantedPart:
    """One command of a check. A run that meets any of its purposes stands for it."""

    purposes: tuple[CheckPurpose, ...]
    folder: str

    def reads(self, path: str, with_settings: bool) -> bool:
        languages = {each.language for each in self.purposes}
        is_its_language = languages & {"", paths.language_of(path)} or (with_settings and not paths.language_of(path))
        return bool(is_its_language) and is_below(path, self.folder)


@dataclass(frozen=True)
class TreeRuns:
    view: View
    evidence: TreeEvidence
    checks: TreeChecks

    def own(self, files: Iterable[str]) -> list[str]:
        """Those that lie in this tree, of paths from the top of the job's changes."""
        prefix, trees = self.evidence.prefix, standing_of(self.view).trees
        inner = tuple(each.prefix for each in trees if len(each.prefix) > len(prefix))
        found = (path.removeprefix(prefix) for path in files if path.startswith(prefix) and not path.startswith(inner))
        return [path for path in dict.fromkeys(found) if not (path.startswith("../") or paths.is_scratch(path))]

    @cached_property
    def changed(self) -> list[str]:
        """By this job."""
        changes = self.view.known(CHANGES)
        return self.own(
            [each.path for each in own_changes(self.view, changes)] if changes else standing_of(self.view).changed
        )

    @cached_property
    def runs(self) -> list[TreeRun]:
        found = [
            TreeRun(Part(_without_variables(result.argv), self.folder_of(result.scope.cwd) or ""), result.at, each)
            for each in self.evidence.results
            if not ((result := each.result).scratch or result.found_none)
            and (each.is_current or result.session == self.view.session.row)
        ]
        reported = {(_essentials(run.part.argv), run.at) for run in found}
        return found + [
            TreeRun(Part(each.argv, folder), each.at, None, each.went_well)
            for each in self._tried()
            if (folder := self.folder_of(each.folder)) is not None and (_essentials(each.argv), each.at) not in reported
        ]

    def _tried(self) -> Iterator[TriedCommand]:
        """What a pause hid, or what is forgotten, may have been anything. One call may run a check and commit."""
        view, ledger = self.view, self.view.session.ledger
        yield from ledger.tried
        forgotten_at = ledger.tried[0].at if len(ledger.tried) >= MOST_TRIED else 0
        yield TriedCommand((), "", max(ledger.blind_at, forgotten_at))
        commands = view.script.commands if view.script and isinstance(view.event, ToolCall) else ()
        ships = [
            index for index, each in enumerate(commands) if (git := read_git(each)) and (git.commits or git.pushes)
        ]
        yield from tried_in(commands[: max(ships, default=0)], view.now)

    def folder_of(self, absolute: str) -> str | None:
        """None for another tree. An unknown folder, or one above, stands for the top."""
        root = self.evidence.root
        if not absolute or within(root, absolute):
            return ""
        return posixpath.relpath(absolute, root) if within(absolute, root) else None

    def wanted(self, parts: Iterable[Part]) -> list[WantedPart]:
        """Those that are known checks. If none is, the programs that do a job of their own."""
        found = [WantedPart(tuple(p for p in self._purposes(each) if p.is_sure), each.folder) for each in parts]
        return [each for each in found if any(p.name != OWN_JOB for p in each.purposes)] or found

    def leaves(self, part: Part) -> tuple[Part, ...]:
        return self.checks.leaves.get(part) or (part,)

    def _purposes(self, part: Part) -> tuple[CheckPurpose, ...]:
        return purposes_of(Command(tuple(map(Word, part.argv)), posixpath.join(self.evidence.root, part.folder)))

    @cached_property
    def _done(self) -> list[tuple[TreeRun, str, CheckPurpose]]:
        """Each with its folder. A result tells its kind, where its command does not tell the tool."""
        leaves = {
            part: [(leaf.folder, p) for leaf in self.leaves(part) for p in self._purposes(leaf)]
            for part in {run.part for run in self.runs}
        }
        done = [(run, folder, purpose) for run in self.runs for folder, purpose in leaves[run.part]]
        for run in self.runs:
            result = run.placed.result if run.placed else None
            if result and not any(purpose.name in (result.kind, FORMAT) for _, purpose in leaves[run.part]):
                done += [(run, run.part.folder, CheckPurpose(result.kind))] * (self.leaves(run.part) == (run.part,))
            elif not (result or run.part.argv):
                done.append((run, "", CheckPurpose(ANYTHING)))
        return done

    def runs_of(self, part: WantedPart, files: Sequence[str]) -> Iterator[tuple[TreeRun, bool]]:
        """Those that may have checked these files as it would, on any code. Each with whether that is likely."""
        named = {posixpath.normpath(posixpath.join(part.folder, each)) for own in part.purposes for each in own.files}
        for run, folder, purpose in self._done:
            given = {
                posixpath.normpath(posixpath.join(folder, each)).removeprefix(f"{self.evidence.root}/")
                for each in purpose.files
            }
            is_elsewhere = not (is_below(part.folder, folder) or is_below(folder, part.folder))
            if is_elsewhere or (given and not _is_enough(given, named, files)):
                continue
            if any(own.is_met_by(purpose) for own in part.purposes):
                yield run, purpose.name != ANYTHING and any(is_below(path, folder) for path in files)

    def has_met(self, run: TreeRun, files: Sequence[str], changed_at: float) -> bool:
        """Whether it ran on these files as they are. They last changed at that time."""
        if run.placed and EVERY_FILE not in run.placed.differs:
            return set(files).isdisjoint(self.own(run.placed.differs))
        return run.at >= changed_at


def _is_enough(given: Collection[str], named: Collection[str], files: Sequence[str]) -> bool:
    """Whether a run on the given paths stands for the project's own, on the named ones."""

    def lie_in(places: Collection[str]) -> list[str]:
        return [path for path in files if any(is_below(path, place) for place in places)]

    if lie_in(given) or (named and not lie_in(named)):
        return True
    return not any(map(paths.is_source, given)) and all(map(paths.is_test, files))  # Its settings may leave tests out.


def _essentials(argv: Sequence[str]) -> tuple[str, ...]:
    return tuple(word for word in argv if word not in VOLUME)


def _without_variables(argv: tuple[str, ...]) -> tuple[str, ...]:
    return next((argv[index:] for index, word in enumerate(argv) if "=" not in word), ())


def trees_of(view: View) -> list[TreeRuns]:
    """With no tree to read, as in a replay, no task can be followed."""
    found = view.known(PROJECT_CHECKS) or {}
    return [TreeRuns(view, tree, found.get(tree.root, TreeChecks())) for tree in standing_of(view).trees]
