"""Shows recorded runs to the embedded judge, and counts what it says. Nothing is run and nothing is stored."""

import gc
import os
import signal
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing import get_context

from foreman_daemon.core.case import Case, Place
from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Finish, Json, Prompt, ToolCall
from foreman_daemon.core.settings import Settings
from foreman_daemon.core.text import excerpt
from foreman_daemon.core.verdict import Action, Verdict
from foreman_daemon.hosts.registry import HOST_FILES
from foreman_daemon.hosts.transcripts.formats import FORMATS, format_of
from foreman_daemon.hosts.transcripts.recording import RecordedRun, opened
from foreman_daemon.judge.playback import Playback
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.workspace.git import find_root

TEXT_SHOWN = 300
MOST_FAULTS_NAMED = 5  # For each file.
WORTH_SHARING = 2**21  # Bytes. Each worker first loads the readers' data.
MOST_WORKERS = 8
ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000  # Judging makes many objects and hardly any cycle.
_LEAVE_CTRL_C = (signal.SIGINT, signal.SIG_IGN)  # To the parent.
UNKNOWN_FOLDER = "/workspace"
OUTCOMES = ("warned", "blocked", "sent_back", "halted")
NOT_REPLAYED = (
    "The working tree was not recorded, so rules that need it cannot be replayed: what a call would have destroyed "
    "there, the diff at a finish, and evidence commands. No decision model is asked."
)


@dataclass
class Rehearsal:
    settings: Settings
    data_dir: str
    files: list[Json] = field(default_factory=list)
    alarms: list[Json] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)
    receipts: Counter[str] = field(default_factory=Counter)  # The outcome of each job's last finish.
    rules: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def __post_init__(self) -> None:
        self.settings = self.settings.model_copy(update={"mode": "enforce"})  # Observe mode would say nothing.

    def read_all(self, sizes: Mapping[str, int], advance: Callable[[int], None]) -> None:
        """On every core, if that pays. `advance` is told how many bytes have been read."""
        gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
        shared = [path for path, size in sizes.items() if size] if sum(sizes.values()) > WORTH_SHARING else []
        workers, done = min(len(shared), os.cpu_count() or 1, MOST_WORKERS), 0
        with ProcessPoolExecutor(max(1, workers), get_context("fork"), signal.signal, _LEAVE_CTRL_C) as pool:
            largest_first = sorted(shared, key=lambda path: -sizes[path]) if workers > 1 else []
            jobs = {pool.submit(_alone, self.settings, self.data_dir, path): path for path in largest_first}
            try:
                for job in as_completed(jobs):
                    advance(done := done + sizes[jobs[job]])
            finally:
                pool.shutdown(cancel_futures=True)
        finished = {path: job.result() for job, path in jobs.items()}
        for path, size in sizes.items():
            if path in finished:
                self._add(finished[path])
            else:
                self.read(path, partial(_after, advance, done))
                done += size

    def _add(self, other: "Rehearsal") -> None:
        self.files += other.files
        self.alarms += other.alarms
        self.problems += other.problems
        self.totals.update(other.totals)
        self.receipts.update(other.receipts)
        for rule, counts in other.rules.items():
            self.rules[rule].update(counts)

    def read(self, path: str, progress: Callable[[int], None]) -> None:
        before = self.totals["runs"]
        try:
            with opened(path, progress) as recording:
                name = format_of(recording)
                for run in FORMATS[name].runs(recording):
                    self._play(path, run)
        except (OSError, Invalid) as error:
            self.problems.append(f"{path}: {getattr(error, 'strerror', None) or error}")
            return
        self.files.append({"path": path, "format": name, "runs": self.totals["runs"] - before})
        faults = sorted(recording.faults.items())
        self.problems += [f"{path}:{line}: {fault}" for line, fault in faults[:MOST_FAULTS_NAMED]]
        if len(faults) > MOST_FAULTS_NAMED:
            self.problems.append(f"{path}: {len(faults) - MOST_FAULTS_NAMED} more lines could not be read")

    def _play(self, path: str, run: RecordedRun) -> None:
        playback, first = Playback(self._place(run), self.settings), len(self.alarms)
        start, outcomes = playback.place, dict[int, str]()
        for event, line, cwd in run.moments:
            if (cwd := cwd if cwd and os.path.isabs(cwd) else start.cwd) != playback.place.cwd:
                playback.place = replace(start, cwd=cwd)
            # The recorded agent was never told to stop. What it did next still counts as fact, but not as new alarms.
            stopped = playback.session.work.stopped_by and not isinstance(event, Prompt)
            verdict, case = playback.judge(event)
            self.totals["calls"] += isinstance(event, ToolCall)
            self.totals["finishes"] += isinstance(event, Finish)
            if case.detail.receipt:
                outcomes[case.session.job.number] = case.detail.receipt.outcome
            if verdict.action is not Action.ALLOW and not stopped:
                self.alarms.append({"file": path, "line": line, "run": excerpt(run.id, 200), **_alarm(case, verdict)})
        self.totals["jobs"] += playback.session.job.number
        self.receipts.update(outcomes.values())
        self._count(self.alarms[first:])

    def _place(self, run: RecordedRun) -> Place:
        cwd = os.path.normpath(run.cwd) if os.path.isabs(run.cwd) and "\0" not in run.cwd else UNKNOWN_FOLDER
        root = None if run.home else find_root(cwd)
        return Place(cwd, root or cwd, run.home or os.path.expanduser("~"), self.data_dir, HOST_FILES)

    def _count(self, alarms: list[Json]) -> None:
        self.totals["runs"] += 1
        self.totals["interrupted_runs"] += bool(alarms)
        for alarm in alarms:
            for rule in alarm["rules"]:
                self.rules[rule][_outcome(alarm)] += 1
        for rule in {rule for alarm in alarms for rule in alarm["rules"]}:
            self.rules[rule]["runs"] += 1

    def results(self) -> Json:
        ranked = sorted(self.rules.items(), key=lambda pair: (-pair[1]["runs"], pair[0]))
        return {
            **{name: self.totals[name] for name in ("runs", "jobs", "calls", "finishes", "interrupted_runs")},
            "receipts": dict(self.receipts.most_common()),
            "rules": [{"rule": rule, **{n: counts[n] for n in (*OUTCOMES, "runs")}} for rule, counts in ranked],
            "alarms": self.alarms,
            "files": self.files,
            "problems": self.problems,
            "not_replayed": NOT_REPLAYED,
        }


def _alone(settings: Settings, data_dir: str, path: str) -> Rehearsal:
    rehearsal = Rehearsal(settings, data_dir)
    rehearsal.read(path, lambda _: None)
    return rehearsal


def _after(advance: Callable[[int], None], done: int, position: int) -> None:
    advance(done + position)


def _alarm(case: Case, verdict: Verdict) -> Json:
    said = case.event.message if isinstance(case.event, Finish) else getattr(case.event, "text", "")
    return {
        "step": case.session.step,
        "kind": case.event.kind,
        "summary": describe(case.call, TEXT_SHOWN) if case.call else excerpt(said.strip(), TEXT_SHOWN),
        "action": verdict.action.value,
        "rule": verdict.rule,
        "rules": list(dict.fromkeys(finding.rule for finding in case.detail.findings)),
        "reason": verdict.reason,
    }


def _outcome(alarm: Json) -> str:
    if alarm["action"] == Action.BLOCK:
        return "sent_back" if alarm["kind"] == Finish.kind else "blocked"
    return "halted" if alarm["action"] == Action.HALT else "warned"
