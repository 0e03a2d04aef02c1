"""GitLab's `.gitlab-ci.yml`, with the files of the same repository that it includes."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from foreman_daemon.judge.readers.documents import at, listed, string, string_table, strings, table
from foreman_daemon.workspace.projects.ci.expressions import may_hold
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

FILE = ".gitlab-ci.yml"
MOST_FILES = 50
MOST_TEMPLATES = 20  # That one job extends.
_EVENTS = (
    {"CI_PIPELINE_SOURCE": "merge_request_event", "CI_MERGE_REQUEST_IID": "1", "CI_MERGE_REQUEST_ID": "1"},
    {"CI_PIPELINE_SOURCE": "push", "CI_COMMIT_BRANCH": "main", "CI_COMMIT_REF_NAME": "main"},
)
_ORDINARY = {"branches", "merge_requests", "pushes", "main", "master", "develop"}


def gitlab_steps(files: CiFiles) -> Iterator[Step]:
    paths, top = [FILE] * files.tree.has(FILE), Folder(files.tree)
    for path in paths:  # It grows.
        included = (string(each) or string(at(each, "local")) for each in listed(files.read(path).get("include")))
        local = dict.fromkeys(top.to(each.lstrip("/")) for each in included if each)
        paths += [each for each in local if each not in paths and files.tree.has(each)][: MOST_FILES - len(paths)]
    origins = {name: path for path in reversed(paths) for name in files.read(path)}
    whole = {name: files.read(path)[name] for name, path in origins.items()}
    shared: dict[str, Any] = {key: whole[key] for key in ("before_script", "services") if key in whole}
    shared |= table(whole.get("default"))
    for name in (name for name in whole if not name.startswith(".")):
        job, written_in = dict(shared), dict.fromkeys(shared, FILE)
        variables = {"CI_DEFAULT_BRANCH": "main", **string_table(whole.get("variables"))}
        for layer in _layers(name, whole):
            job |= table(whole[layer])
            written_in |= dict.fromkeys(table(whole[layer]), origins[layer])
            variables |= string_table(at(whole[layer], "variables"))
        rule = _first_rule(job, variables) if "script" in job else None
        if rule is None or is_other_system(strings(job.get("tags"))):
            continue
        lines = [
            line
            for key in ("before_script", "script")
            for text in _flat(job.get(key), whole)
            for line in numbered(written_in[key], getattr(text, "line", 1), text)
        ]
        changes = rule.get("changes") or at(job, "only", "changes")
        trigger = path_filter(strings(at(changes, "paths") or changes))
        is_served = bool(job.get("services") or job.get("secrets")) or any(starts_a_service(text) for _, text in lines)
        yield Step(tuple(lines), variables=variables, trigger=trigger, is_served=is_served)


def _layers(name: str, whole: Mapping[str, Any]) -> list[str]:
    """The templates that a job extends, and then the job."""
    found = [name]
    for each in found:  # It grows.
        extended = reversed(strings(at(whole[each], "extends")))
        found += [other for other in extended if other in whole and other not in found][: MOST_TEMPLATES - len(found)]
    return found[::-1]


def _flat(value: object, whole: Mapping[str, Any]) -> list[str]:
    return [each for each in _items(value, whole) if isinstance(each, str)]


def _items(value: object, whole: Mapping[str, Any]) -> list[Any]:
    """With nested lists and references written out."""
    found, pending = [], [iter([value])]
    for _ in range(MOST_STEPS):
        if not pending:
            break
        each = next(pending[-1], pending)
        if each is pending:
            pending.pop()
        elif reference := at(each, "!reference"):
            pending.append(iter([at(whole, *strings(reference))]))
        elif isinstance(each, list):
            pending.append(iter(each))
        elif each is not None:
            found.append(each)
    return found


def _first_rule(job: Mapping[str, Any], variables: Mapping[str, str]) -> Mapping[str, Any] | None:
    """The one by which it runs for a merge request or a push, and must pass."""
    only = strings(at(job, "only", "refs") or job.get("only"))
    if only and _ORDINARY.isdisjoint(only):
        return None
    for event in _EVENTS:
        known = {**variables, **event}
        rules = (table(rule) for rule in _items(job.get("rules"), {}) or [{}])
        rule = next((rule for rule in rules if _may_hold(string(rule.get("if")), known)), {"when": "never"})
        settings = {**job, **rule}
        if settings.get("when") not in ("never", "manual", "on_failure") and settings.get("allow_failure") != "true":
            return rule
    return None


def _may_hold(condition: str, variables: Mapping[str, str]) -> bool:
    """A pattern is not tried, but no pattern fits a variable that is not set."""
    condition = re.sub(r"(\$\w+) *=~ *(?:/(?:\\.|[^/\\])*/\w*|\$\w+)", r"(\1 && unknown)", condition)
    condition = re.sub(r"\$\w+ *!~ *(?:/(?:\\.|[^/\\])*/\w*|\$\w+)", "unknown", condition)
    return may_hold(condition, lambda name: variables.get(name[1:], "") if name.startswith("$") else None)
