"""Asks GitHub about a commit, through the user's own `gh`."""

import asyncio
import contextlib
import json
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from foreman_daemon.core.script import within
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.workspace.ci.asking import CiAnswer, fault_of, names_of, run_briefly
from foreman_daemon.workspace.git import Git

Json = dict[str, Any]
GITHUB = "github.com"
MISSING = "CI is not watched: `ci.github` is set, and `gh` is not on PATH. Install it from https://cli.github.com."
LIMIT_SECONDS = 60  # The least that GitHub asks for after a rate limit.
_ADDRESS = re.compile(r"(?:\w+://)?(?:[^/]*@)?(\w[\w.-]*)(?::\d+/|:/?|/)(\w[\w.-]*/(?!\.\.?/?$)[\w.-]+?)(?:\.git)?/?")
_OTHER_NAMES = re.compile(r"(?:ssh\.|www\.)?github\.com(?:-[\w-]+)?")  # The last is a usual alias for a second key.
_CHECK_RUNS = ".check_runs[] | {id, name, status, conclusion, suite: .check_suite.id}"
_STATUSES = ".statuses[] | {name: .context, conclusion: .state}"
_WORKFLOWS = ".workflow_runs[] | {id, name, status, conclusion, event, workflow: .workflow_id, suite: .check_suite_id}"
_FAILED = ("failure", "error", "timed_out", "startup_failure")
_IDLE = ("skipped", "neutral")
_NOT_OF_THE_PUSH = ("schedule", "issues", "issue_comment")
_NOISY = ("GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG")
_QUIET = {"GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "0", "GH_PROMPT_DISABLED": "1", "NO_COLOR": "1"}


class _Job(NamedTuple):
    name: str
    conclusion: str  # `pending` until it has ended.


class _Refused(Exception):
    def __init__(self, run: CommandRun, output: str) -> None:
        self.run, self.output = run, output
        self.code = int(found[1]) if (found := re.search(r"\bHTTP (\d{3})\b", run.stderr)) else 0
        self.is_limit = self.code == 429 or (self.code == 403 and "rate limit" in run.stderr.lower())


def logged_out(host: str) -> str:
    return f"CI is not watched: `gh` is not logged in to {host}. Run `gh auth login`."


def gh_variables(variables: Mapping[str, str], root: str) -> dict[str, str]:
    """No file of the repository stands in for `gh`."""
    entries = (entry for entry in variables.get("PATH", os.defpath).split(":") if os.path.isabs(entry))
    path = ":".join(entry for entry in entries if not (root and within(os.path.realpath(entry), root)))
    return {name: value for name, value in variables.items() if name not in _NOISY} | _QUIET | {"PATH": path}


def find_gh(variables: Mapping[str, str], root: str = "") -> str | None:
    return shutil.which("gh", path=gh_variables(variables, root)["PATH"])


def address_of(url: str) -> str:
    """HOST/OWNER/NAME, or empty."""
    if not (found := _ADDRESS.fullmatch(url)) or ":" not in url:
        return ""
    return f"{GITHUB if _OTHER_NAMES.fullmatch(found[1].lower()) else found[1].lower()}/{found[2]}"


async def repositories_of(root: str, remote: str, variables: Mapping[str, str]) -> tuple[str, ...]:
    """The remote's, and its `upstream`, where a fork's pull requests are checked. None on a host strange to `gh`."""

    def address(name: str) -> str:
        git = Git(root)
        urls = [
            git.text("remote", "get-url", "--push", "--", name, ok=(0, 2, 128)),
            git.text("config", "--get", f"remote.{name}.url", ok=(0, 1)),
        ]
        return next(filter(None, map(address_of, urls)), "")

    own, upstream = await asyncio.to_thread(lambda: (address(remote), address("upstream")))
    host = own.partition("/")[0]
    if not (own and find_gh(variables, root)):
        return ()
    if host not in (GITHUB, variables.get("GH_HOST")):
        run, _ = await run_briefly(("gh", "config", "get", "user", "--host", host), "/", gh_variables(variables, root))
        if run.exit_code != 0 or not run.stdout.strip():
            return ()
    return (own, upstream) if upstream != own and upstream.startswith(f"{host}/") else (own,)


async def ask(repositories: Sequence[str], commit: str, root: str, variables: Mapping[str, str]) -> CiAnswer:
    jobs: list[_Job] = []
    for address in repositories:
        try:
            jobs += await _jobs_in(address, commit, gh_variables(variables, root))
        except _Refused as refusal:
            if address == repositories[0] or refusal.code not in (404, 422):  # The upstream need not have the commit.
                return _unanswered(refusal, address.partition("/")[0])
    return _summed_up(jobs)


async def _jobs_in(address: str, commit: str, variables: Mapping[str, str]) -> list[_Job]:
    host, _, name = address.partition("/")

    async def listed(route: str, fields: str, none_at: Sequence[int] = ()) -> list[Json]:
        options = "--hostname", host, "--paginate", "--include", "--jq", f"{fields} | tojson"
        run, output = await run_briefly(("gh", "api", *options, f"repos/{name}/{route}per_page=100"), "/", variables)
        if run.exit_code == 0:
            return [json.loads(line) for line in output.split("\n") if line.startswith("{")]
        if (refusal := _Refused(run, output)).is_limit or refusal.code not in none_at:
            raise refusal
        return []

    # These come first, so that one which ends meanwhile is not seen without its last jobs. Actions may be off.
    workflows = await listed(f"actions/runs?head_sha={commit}&", _WORKFLOWS, none_at=(403, 404))
    runs = await listed(f"commits/{commit}/check-runs?filter=latest&", _CHECK_RUNS)
    statuses = await listed(f"commits/{commit}/status?", _STATUSES)
    return [*_latest(workflows, runs), *(_Job(each["name"], each["conclusion"]) for each in statuses)]


def _latest(workflows: list[Json], runs: list[Json]) -> Iterator[_Job]:
    """A new run of a workflow or a job replaces the old one. Two workflows may each have a job of one name."""
    latest = {(each["workflow"], each["event"]): each for each in sorted(workflows, key=lambda each: each["id"])}
    current = [each for each in latest.values() if each["event"] not in _NOT_OF_THE_PUSH]
    outdated = {each["suite"] for each in workflows if each not in current}
    jobs = {(run["suite"], run["name"]): run for run in sorted(runs, key=lambda run: run["id"])}
    yield from (_job(run) for run in jobs.values() if run["suite"] not in outdated)
    for workflow in current:  # A job that waits for another is not listed yet, and a broken file has no jobs.
        if workflow["status"] != "completed" or not any(suite == workflow["suite"] for suite, _ in jobs):
            yield _job(workflow)


def _job(run: Json) -> _Job:
    return _Job(run["name"] or "", (run["conclusion"] or "ended") if run["status"] == "completed" else "pending")


def _summed_up(jobs: Iterable[_Job]) -> CiAnswer:
    names: dict[str, list[str]] = {}
    for name, conclusion in sorted(jobs):
        names.setdefault("failure" if conclusion in _FAILED else conclusion, []).append(name)
    checks = frozenset(name for each in names.values() for name in each)
    if "failure" in names:
        return CiAnswer("failed", names_of(names["failure"]), checks=checks)
    if "pending" in names:
        return CiAnswer("running", checks=checks)
    if odd := [conclusion for conclusion in names if conclusion not in ("success", *_IDLE)]:
        return CiAnswer("unknown", note="".join(names_of([f"{odd[0]} ({names[odd[0]][0]})"])), checks=checks)
    if "success" in names:
        return CiAnswer("passed", checks=checks)
    return CiAnswer("unknown", note="every check was skipped" if names else "no check was reported", checks=checks)


def _unanswered(refusal: _Refused, host: str) -> CiAnswer:
    if refusal.is_limit:
        return CiAnswer("running", not_before=_end_of_limit(refusal.output))
    if refusal.run.exit_code == 4 or refusal.code == 401:
        return CiAnswer("unknown", note="`gh` is not logged in", is_fault=True, problem=logged_out(host))
    return CiAnswer("unknown", note=fault_of(refusal.run, "`gh`"), is_fault=True)


def _end_of_limit(output: str) -> float:
    headers = {name.lower(): value for name, value in re.findall(r"(?m)^([\w-]+): (\d{1,12})\r?$", output)}
    with contextlib.suppress(KeyError):
        return time.time() + int(headers["retry-after"])
    reset = int(headers.get("x-ratelimit-reset", 0)) if headers.get("x-ratelimit-remaining") == "0" else 0
    return reset if reset > time.time() else time.time() + LIMIT_SECONDS
