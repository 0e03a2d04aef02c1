"""GitHub's workflows, with the reusable workflows and composite actions of the same repository."""

import fnmatch
import itertools
import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.judge.readers.documents import at, listed, read_yaml, string, string_table, strings, table
from foreman_daemon.judge.readers.task_files import UNKNOWN
from foreman_daemon.workspace.projects.ci.expressions import Value, filled, may_hold
from foreman_daemon.workspace.projects.ci.step import (
    MOST_STEPS,
    CiFiles,
    Step,
    is_other_system,
    numbered,
    path_filter,
    starts_a_service,
)
from foreman_daemon.workspace.projects.tree import Folder

WORKFLOWS = ".github/workflows"
MOST_COMBINATIONS = 64
DEEPEST = 4


@dataclass(frozen=True, slots=True)
class CheckAction:
    command: str  # With `{input}`, or `{input:default}`.
    folder: str = "working-directory"  # The input that names it.


_ACTIONS = {
    "golangci/golangci-lint-action": CheckAction("golangci-lint run {args}"),
    "dominikh/staticcheck-action": CheckAction("staticcheck ./..."),
    "astral-sh/ruff-action": CheckAction("ruff {args:check} {src}"),
    "chartboost/ruff-action": CheckAction("ruff {args:check} {src}"),
    "psf/black": CheckAction("black {options:--check --diff} {src:.}"),
    "jakebailey/pyright-action": CheckAction("pyright {extra-args}"),
    "pre-commit/action": CheckAction("pre-commit run {extra_args:--all-files}"),
    "j178/prek-action": CheckAction("prek run {extra-args:--all-files}"),
    "actions-rs/cargo": CheckAction("cargo {command} {args}"),
    "actions-rs/clippy-check": CheckAction("cargo clippy {args}"),
    "actions-rust-lang/rustfmt": CheckAction("cargo fmt --all --check"),
    "gradle/gradle-build-action": CheckAction("./gradlew {arguments}", "build-root-directory"),
    "rhysd/actionlint": CheckAction("actionlint"),
    "raven-actions/actionlint": CheckAction("actionlint"),
    "hadolint/hadolint-action": CheckAction("hadolint {dockerfile:Dockerfile}"),
    "codespell-project/actions-codespell": CheckAction("codespell {path}"),
    "zizmorcore/zizmor-action": CheckAction("zizmor {inputs:.}"),
    "crate-ci/typos": CheckAction("typos {files}"),
    "nick-fields/retry": CheckAction("{command}"),
    "nick-invision/retry": CheckAction("{command}"),
    "coactions/setup-xvfb": CheckAction("{run}"),
}
# The secrets that are passed over serve only to report or to cache.
_SECRET = r"\bsecrets\.(?!\w*(?:GITHUB|GH_|CODECOV|COVERALLS|TURBO|NX_|CACHE|GRADLE|DEVELOCITY))"
_SERVICE = r"(?i)/[\w-]*(?:mongo|redis|postgres|mysql|mariadb|elastic|couchdb|rabbitmq|localstack|kind-|compose-)"
_VARIED_OPTION = r"""(?<= )-[\w.-]+[= ][^\s$]*\$\{\{ *matrix\.([\w-]+)[\w.-]* *\}\}(?:\$\{\{[^{}]*\}\}|[^\s;&|)])*"""
_OF_A_PERSON = ("github.actor", "github.head_ref", "github.triggering_actor")


@dataclass(frozen=True, slots=True)
class _Context:
    """What holds at one point of a workflow, for one event."""

    event: str
    branch: str
    step: Step  # What each step inherits.
    filters: Mapping[str, list[str]] = field(default_factory=dict)  # The globs that outputs stand for.
    inputs: Mapping[str, str] = field(default_factory=dict)
    matrix: Mapping[str, Any] | None = None  # None if it is computed.
    varied: frozenset[str] = frozenset()  # The keys of the matrix that take several values.
    shell: str = ""
    depth: int = 0

    def lookup(self, name: str) -> Value:
        """For an ordinary change: it has no label, no word in its message and no author in particular."""
        scope, *keys = name.split(".")
        if scope == "matrix":
            return None if self.matrix is None else _known(at(self.matrix, *keys) or "")
        if scope == "inputs":
            return _known(self.inputs.get(".".join(keys), ""))
        if scope == "env":
            return _known(self.step.variables.get(".".join(keys)))
        if name.startswith("github.event.") or name in _OF_A_PERSON:
            return None if re.search(r"sha|number|repo|before|after|\.ref", name) else ""
        ref = f"refs/heads/{self.branch}" if self.event == "push" else "refs/pull/1/merge"
        known = {"github.event_name": self.event, "github.ref": ref, "github.ref_type": "branch", "runner.os": "Linux"}
        return known.get(name, "$GITHUB_WORKSPACE" if name == "github.workspace" else None)

    def fill(self, value: object) -> str:
        return filled(string(value), self.lookup)

    def enter(self, part: object) -> "_Context | None":
        """With the settings of a workflow, a job or a step. None if that does not run, or may fail."""
        condition, env = string(at(part, "if")), string_table(at(part, "env"))
        step = replace(self.step, variables={**self.step.variables, **{k: self.fill(v) for k, v in env.items()}})
        inner = replace(self, step=step)
        if not may_hold(condition, inner.lookup) or self.fill(at(part, "continue-on-error")) == "true":
            return None
        gates = [self.filters.get(name) for name in re.findall(r"\.outputs\.([\w-]+)", condition)]
        globs = [glob for gate in gates for glob in gate or ()] if all(gates) else []
        trigger = path_filter(globs, self.step.trigger.ignored) if globs else step.trigger
        settings = at(part, "defaults", "run") or part
        folder = inner.fill(at(settings, "working-directory")).replace("$GITHUB_WORKSPACE", ".") or step.folder
        is_served = step.is_served or _has_service(part) or _has_secret(part)
        unasked = may_hold(condition, lambda name: "" if ".outputs." in name else inner.lookup(name))
        is_sure = step.is_sure and bool(globs or unasked)
        step = replace(step, folder=folder, trigger=trigger, is_served=is_served, is_sure=is_sure)
        return replace(inner, step=step, shell=inner.fill(at(settings, "shell")) or self.shell)


def _known(value: object) -> Value:
    return str(value) if isinstance(value, str) and "${{" not in value and UNKNOWN not in value else None


def _has_service(job: object) -> bool:
    return bool(at(job, "services")) or any(
        re.search(_SERVICE, string(at(step, "uses"))) or starts_a_service(string(at(step, "run")))
        for step in listed(at(job, "steps"))
    )


def _has_secret(part: object) -> bool:
    return any(re.search(_SECRET, value) for value in string_table(at(part, "env")).values())


def github_steps(files: CiFiles) -> Iterator[Step]:
    names = files.tree.names_in(WORKFLOWS) if files.tree.has(WORKFLOWS) else frozenset()
    # The main workflows mostly have the shortest names, and a check's source is the first that runs it.
    for name in sorted(fnmatch.filter(names, "*.y*ml"), key=lambda name: (len(name), name)):
        text = files.tree.text(path := f"{WORKFLOWS}/{name}")
        if re.search(r"(?m)^on:", text) and not re.search(r"\b(?:push|pull_request)\b", text):
            continue  # Not worth parsing.
        try:
            triggers = _triggers(files.read(path))
            yield from [step for context in triggers for step in _Reader(files).workflow(path, context)]
        except Invalid as error:
            files.skip(path, str(error))


def _triggers(workflow: Mapping[str, Any]) -> Iterator[_Context]:
    on = workflow.get("on")
    for event in ("pull_request", "push"):
        when = at(on, event)
        branches, types = strings(at(when, "branches")), strings(at(when, "types"))
        only_tags = at(when, "tags") and not (branches or at(when, "branches-ignore"))
        only_releases = branches and all(re.search(r"release|renovate|dependabot|gh-pages", each) for each in branches)
        only_later = types and not {"opened", "synchronize"}.intersection(types)
        if event in (table(on) or strings(on)) and not (only_tags or only_releases or only_later):
            step = Step((), trigger=path_filter(_globs(at(when, "paths")), _globs(at(when, "paths-ignore"))))
            yield _Context(event, next((each for each in branches if "*" not in each), "main"), step)


def _globs(value: object) -> list[str]:
    """To GitHub, `?` makes the character before it optional."""
    return [re.sub(r"(\w)\?", r"{\1,}", glob, count=1) for glob in strings(value)]


class _Reader:
    def __init__(self, files: CiFiles) -> None:
        self._files, self._top, self._room = files, Folder(files.tree), MOST_STEPS

    def workflow(self, path: str, outer: _Context) -> Iterator[Step]:
        workflow = self._files.read(path)
        jobs = table(workflow.get("jobs"))
        if not jobs and workflow:
            raise Invalid("it holds no jobs")
        if not (context := replace(outer, filters=_path_filters(jobs)).enter(workflow)):
            return
        for job in jobs.values():
            rows = _combinations(at(job, "strategy", "matrix"))
            varied = frozenset(key for row in rows if row for key in row if row[key] is not at(rows[0], key))
            for row in rows:
                self._spend()
                inner = replace(context, matrix=row, varied=varied).enter(job)
                labels = strings(at(job, "runs-on", "labels") or at(job, "runs-on"))
                if not inner or is_other_system(map(inner.fill, labels)):
                    continue
                if called := self._local(at(job, "uses"), inner):
                    inputs = at(self._files.read(called), "on", "workflow_call", "inputs")
                    fresh = replace(inner, step=replace(inner.step, variables={}, folder="."), shell="")
                    yield from self.workflow(called, _called(fresh, inputs, job))
                yield from self._steps(posixpath.basename(path), at(job, "steps"), inner)

    def _spend(self) -> None:
        self._room -= 1
        if self._room < 0:
            raise Invalid(f"it runs over {MOST_STEPS:,} steps")

    def _local(self, uses: object, context: _Context) -> str:
        path = self._top.to(string(uses)) if string(uses).startswith("./") and context.depth < DEEPEST else ".."
        return (path or ".") if self._files.tree.has(path) else ""

    def _steps(self, file: str, steps: object, outer: _Context) -> Iterator[Step]:
        for step in listed(steps):
            self._spend()
            uses, script = string(at(step, "uses")), string(at(step, "run"))
            action = _ACTIONS.get(uses.partition("@")[0].lower())
            is_readable = script or action or uses.startswith("./")
            if not is_readable or _has_secret(step) or not (context := outer.enter(step)):
                continue
            if action and at(step, "with", "install-only") != "true":
                inputs = {name: context.fill(value) for name, value in string_table(at(step, "with")).items()}
                lines = tuple((f"{file}:{_line(uses)}", line) for line in _command(action, inputs).split("\n"))
                yield replace(context.step, lines=lines, folder=inputs.get(action.folder) or ".")
            elif script and re.match(r"$|(?:ba|z)?sh\b", context.shell):
                text = context.fill(_without_varied_options(script, context.varied))
                yield replace(context.step, lines=numbered(file, _line(script), text), template=script)
            elif folder := self._local(uses, context):
                yield from self._composite(self._top.into(folder), step, context)

    def _composite(self, folder: Folder, step: object, context: _Context) -> Iterator[Step]:
        if name := folder.first("action.yml action.yaml"):
            action = self._files.read(path := folder.to(name))
            inner = _called(replace(context, step=replace(context.step, folder=".")), action.get("inputs"), step)
            yield from self._steps(path, at(action, "runs", "steps"), inner)


def _line(text: str) -> int:
    return getattr(text, "line", 1)


def _command(action: CheckAction, inputs: Mapping[str, str]) -> str:
    return re.sub(r"\{([\w-]+):?([^{}]*)\}", lambda found: inputs.get(found[1], found[2]).strip(), action.command)


def _without_varied_options(script: str, varied: frozenset[str]) -> str:
    """A developer runs the command once, not for each version or shard."""
    return re.sub(_VARIED_OPTION, lambda found: "" if found[1] in varied else found[0], script) if varied else script


def _called(context: _Context, declared: object, caller: object) -> _Context:
    defaults = {name: string(at(each, "default")) for name, each in table(declared).items()}
    inputs = {name: context.fill(value) for name, value in (defaults | string_table(at(caller, "with"))).items()}
    return replace(context, inputs=inputs, depth=context.depth + 1)


def _combinations(matrix: object) -> list[Mapping[str, Any] | None]:
    axes = {key: values for key, values in table(matrix).items() if key not in ("include", "exclude")}
    if isinstance(matrix, str) or isinstance(at(matrix, "include"), str):
        return [None]
    products = itertools.islice(itertools.product(*map(listed, axes.values())), MOST_COMBINATIONS if axes else 0)
    excluded = [string_table(each).items() for each in listed(at(matrix, "exclude"))[:MOST_COMBINATIONS]]
    rows = [dict(zip(axes, values, strict=True)) for values in products]
    rows = [row for row in rows if not any(each and each <= string_table(row).items() for each in excluded)]
    added = []
    for extra in map(table, listed(at(matrix, "include"))[:MOST_COMBINATIONS]):
        fitting = [row for row in rows if all(string(row[key]) == string(extra[key]) for key in extra if key in axes)]
        for row in fitting:
            row.update({key: value for key, value in extra.items() if key not in axes})
        added += [] if fitting else [extra]
    return [*rows, *added] or [{}]


def _path_filters(jobs: Mapping[str, Any]) -> dict[str, list[str]]:
    """Those of dorny/paths-filter, by their names and by the outputs that pass them on."""
    filters = {}
    for job in jobs.values():
        for step in listed(at(job, "steps")):
            if string(at(step, "uses")).startswith("dorny/paths-filter"):
                for name, globs in table(read_yaml(string(at(step, "with", "filters")))).items():
                    filters[name] = [glob for each in listed(globs) for glob in strings(each) if glob[:1] != "!"]
        for name, value in string_table(at(job, "outputs")).items():
            passed = re.fullmatch(r"\$\{\{ *steps\.[\w-]+\.outputs\.([\w-]+) *\}\}", value)
            if passed and passed[1] in filters:
                filters[name] = filters[passed[1]]
    return filters
