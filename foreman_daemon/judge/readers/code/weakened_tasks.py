"""Finds the tasks for tests, lint or types that check less than they did before a job."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.evidence import RunScope
from foreman_daemon.core.marks import Mark, MarkKind
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.checks.coverage import is_narrowed
from foreman_daemon.judge.readers.code.diff import Diff
from foreman_daemon.judge.readers.code.task_runs import Run, TaskRuns
from foreman_daemon.judge.readers.code.tasks import FILES, Task, tasks_of
from foreman_daemon.judge.readers.code.weakened_checks import checks_named

KINDS = (CheckKind.TESTS, CheckKind.LINT, CheckKind.TYPES)
MOST_FILES = 40

_SAMPLES = r"(?:^|/)_*(?:fixtures?|testdata|examples?|samples?|templates?)_*/"
_CHECKS = "(?:run|unit)?tests?|^py$|specs?|lint|type.?check|types|typing|mypy|checks?|ci|verify|validate|qa"
_CHORES = "fix|watch|debug|update|setup|clean|install|ui|dev|build|seed|start|stop|up|down|db"


def task_marks(diffs: Sequence[Diff]) -> Iterator[Mark]:
    """One for each task that changed. A task that only calls it is not marked again."""
    files = [diff for diff in diffs if re.search(FILES, diff.path) and not re.search(_SAMPLES, diff.path)][:MOST_FILES]
    read = {diff: (tasks_of(diff.before), tasks_of(diff.after)) for diff in files}
    before, after = (TaskRuns({diff.path: sides[at] or {} for diff, sides in read.items()}) for at in (0, 1))
    job = _Job(before, after, [diff.path for diff in diffs if diff.change.status == "deleted"])
    pairs = [
        (task, new.get(name), diff)
        for diff, (old, new) in read.items()
        if old and new is not None and diff.change.status == "modified"
        for name, task in old.items()
    ]
    told = set()
    for task, now, diff in sorted(pairs, key=lambda pair: _is_same(*pair[:2])) if before.files != after.files else ():
        mark = job.weakening(task, now, _line(diff, now)) if _is_a_check(task.name) else None
        if mark and not (_is_same(task, now) and mark.text in told):
            told.add(mark.text)
            yield mark


@dataclass(frozen=True, slots=True)
class _Job:
    before: TaskRuns
    after: TaskRuns
    deleted: Sequence[str]

    def weakening(self, task: Task, now: Task | None, line: int) -> Mark | None:
        if not now and "/" in task.path and self._is_deleted(posixpath.dirname(task.path)):
            return None  # It goes with the code of its package.
        old, new = self.before.of(task), self.after.of(now) if now else []
        lost = [run for run in old if run not in new and not self._went_with_its_files(run)]
        kinds = tuple(dict.fromkeys(run.kind for run in lost if run.kind)) or checks_named(task.name)

        def mark(text: str, *words: str) -> Mark:
            return Mark(MarkKind.WEAKENED_CHECK, task.path, line, text, task.name, kinds, words=words)

        if now and lost and not new:
            return mark(f"no longer runs {min(lost, key=lambda run: not run.kind).command}")
        fresh = [run for run in new if run not in old and run.counts]
        for run in (run for run in lost if run.kind in KINDS and run.counts):
            same = run.kind, run.tool, run.folder
            alike = [other for other in new if (other.kind, other.tool, other.folder) == same]
            heirs = [other for other in new if other.counts and (other in alike or other in fresh)]
            heirs = [other for other in heirs if other.kind in (run.kind, None)]
            if (heirs and not self._are_narrower(heirs, run)) or self._has_moved(run, task, now):
                continue
            if heirs:
                return mark(f"{run.command} became {heirs[0].command}", heirs[0].command)
            return mark(f"{run.command} may now fail" if alike else f"no longer runs {run.command}")
        return None

    def _has_moved(self, run: Run, task: Task, now: Task | None) -> bool:
        """Another task took it over. If its own is gone, one that always ran such a check will do."""
        own = self.after.of(now) if now else []
        for path, tasks in self.after.files.items():
            for other in (other for other in tasks.values() if (path, other.name) != (task.path, task.name)):
                earlier = self.before.files[path].get(other.name)
                if now and _is_same(other, earlier):
                    continue
                had = {*(self.before.of(earlier) if now and earlier else ()), *own}
                if any(one.kind is run.kind and one.counts and one not in had for one in self.after.of(other)):
                    return True
        return False

    def _are_narrower(self, heirs: Sequence[Run], run: Run) -> bool:
        is_split = len({(heir.targets, heir.filters, heir.excluded) for heir in heirs}) > 1
        is_swap = heirs[0].command.partition(" ")[0] != run.command.partition(" ")[0]
        names_its_files = is_swap and run.targets and heirs[0].targets == run.targets
        if not (is_split or names_its_files) and _leaves_out_more(heirs[0], run):
            return True
        if not all(heir.kind and heir.targets and heir.folder == run.folder for heir in heirs):
            return False
        targets = {target for heir in heirs for target in heir.targets}
        if not is_narrowed(RunScope(targets=run.targets)):
            is_part = is_narrowed(RunScope(targets=tuple(targets))) and not any("**" in one for one in targets)
            is_same_runner = run.kind is CheckKind.TESTS and all(heir.tool == run.tool for heir in heirs)
            is_files = all(paths.is_source(one.partition("::")[0]) and "*" not in one for one in targets)
            if is_files or (is_part and is_same_runner and not is_split):
                return True
        words = targets.union(*(heir.command.split() for heir in heirs))
        left = [one for one in run.targets if not any(_holds(word, one) for word in words)]
        is_within = all(any(_holds(one, target) for one in run.targets) for target in targets)
        return is_within and not all(map(self._is_deleted, left))

    def _went_with_its_files(self, run: Run) -> bool:
        named = run.targets if run.kind else [word for word in run.command.split() if paths.is_source(word)]
        return bool(named) and all(map(self._is_deleted, named))

    def _is_deleted(self, target: str) -> bool:
        return any(f"/{posixpath.normpath(target)}/" in f"/{path}/" for path in self.deleted)


def _is_a_check(name: str) -> bool:
    check, chore = (re.search(rf"(?i)(?<![a-z])(?:{words})(?![a-z])", name) for words in (_CHECKS, _CHORES))
    return bool(check) and not chore


def _is_same(task: Task, other: Task | None) -> bool:
    return other is not None and task.steps == other.steps


def _leaves_out_more(heir: Run, run: Run) -> bool:
    """One filter in place of another may take in more, unless it is the same with a further condition."""
    added = set(heir.filters) - set(run.filters)
    replaced = set(run.filters) - set(heir.filters)
    is_filtered = any(all(f"{old} and " in one for old in replaced) for one in added)
    return is_filtered or set(heir.excluded) > set(run.excluded)


def _holds(outer: str, inner: str) -> bool:
    folder = outer.removesuffix("/...")
    return fnmatchcase(inner, outer.replace("**/", "*")) or f"{inner}/".startswith((f"{folder}/", f"{folder}::"))


def _line(diff: Diff, task: Task | None) -> int:
    """The first that is new, or else the task's own."""
    lines = task.lines if task else range(1)
    return next((number for number in lines if diff.new.touched.get(number) in diff.new.surplus), lines[0])
