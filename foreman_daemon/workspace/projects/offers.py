"""What `foremand init` offers to run at each finish, and what it tries when one of those cannot run."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from foreman_daemon.core.checks import CheckKind
from foreman_daemon.core.settings import EvidenceCommand
from foreman_daemon.workspace.projects.candidates import Candidate, Chosen
from foreman_daemon.workspace.projects.finder import ProjectChecks
from foreman_daemon.workspace.projects.layout import has_tests_in, languages_in
from foreman_daemon.workspace.projects.reach import broad_paths_of

_HOOK_RUNNERS = ("pre-commit", "prek", "lefthook", "lint-staged")
_ONLY_LIST = ("gofmt", "goimports", "gofumpt")


@dataclass(frozen=True, slots=True)
class Offer:
    command: EvidenceCommand  # With the first of the candidate's ways.
    candidate: Candidate


class Offers:
    def __init__(self, found: ProjectChecks) -> None:
        self._found, self._settled, self._ids = found, Chosen(found.tree), set[str]()
        self._fit = [each for each in found.candidates if not _why_not(each)]
        chosen = Chosen(found.tree)
        taken = chosen.take(self._fit)
        self._languages: dict[str, set[str]] = {}  # That are checked, by folder.
        for each in taken:
            self._languages.setdefault(each.run.folder.path, set()).add(_language(each))
        self.preferred = [self._offer(each, self._ids) for each in taken]
        self.left_out: list[tuple[EvidenceCommand, str]] = []
        for each in chosen.take(filter(_why_not, found.candidates)):
            command = self._offer(each, set(self._ids)).command
            why = f"left out, as `{shlex.join(command.command)}` cannot be used: {_why_not(each)}"
            self.left_out.append((command, why))

    def to_try(self) -> Iterator[Offer]:
        """The preferred, and then others for whatever has not been settled by then."""
        yield from self.preferred
        tried = {(offer.command.command, offer.command.folder) for offer in self.preferred}
        for each in self._fit:
            key = (each.ways[0], each.run.folder.path)
            if key not in tried and self._settled.lacks(each):
                tried.add(key)
                yield self._offer(each, self._ids)

    def settle(self, offer: Offer) -> None:
        self._settled.take([offer.candidate])

    def _offer(self, candidate: Candidate, ids: set[str]) -> Offer:
        folder, purposes = candidate.run.folder.path, {need.purpose for need in candidate.needs}
        language = _language(candidate) if len(self._languages.get(folder, set()) - {""}) > 1 else ""
        purpose = "tests" if "tests" in purposes else min(purposes) if len(purposes) == 1 else "checks"
        stem = re.sub(r"[^A-Za-z0-9]+", "-", f"{folder[-40:]} {language} {purpose}").strip("-")
        name = next(each for each in (stem, *(f"{stem}-{n}" for n in range(2, len(ids) + 3))) if each not in ids)
        ids.add(name)
        where = {"folder": folder, "paths": self._paths(candidate)}
        values = {"id": name, "command": candidate.ways[0], "required": True, "baseline": True, **where}
        return Offer(EvidenceCommand.model_validate(values), candidate)

    def _paths(self, candidate: Candidate) -> tuple[str, ...]:
        """Those for which CI runs it, if CI never runs it for every change."""
        filters = [each.trigger.only for each in self._fit if each.is_named and each.checking & candidate.checking]
        is_filtered = candidate.is_named and filters and all(filters)
        return tuple(dict.fromkeys(chain(*filters))) if is_filtered else broad_paths_of(candidate.run)

    def remarks(self) -> list[str]:
        """What the user would otherwise take to be covered."""
        left_out = [f"{command.id}: {why}" for command, why in self.left_out]
        return [
            *self._found.problems,
            *left_out,
            *(f"No tests to run were found for {title}." for title in self._untested()),
        ]

    def _untested(self) -> list[str]:
        """An ecosystem's default is offered even where it has nothing to run, since it still compiles the code."""
        tree = self._found.tree
        tests = [
            (each, run.ecosystem)
            for each in self._found.candidates
            for run in each.run.checking
            if CheckKind.TESTS in run.kinds
        ]
        tested = {kind.title for each, kind in tests if kind and (each.origin != "default" or has_tests_in(tree, kind))}
        may_be_any = any(kind is None for _, kind in tests)
        lacking = (kind for kind in languages_in(tree) if kind.title not in tested)
        return list(dict.fromkeys(kind.title for kind in lacking if not (may_be_any and has_tests_in(tree, kind))))


def _language(candidate: Candidate) -> str:
    languages = {need.language for need in candidate.needs}
    return languages.pop() if len(languages) == 1 else ""


def _why_not(candidate: Candidate) -> str:
    """Some checks are right for CI or an agent to run, and not for the supervisor."""
    if hooks := next((leaf.tool for leaf in candidate.run.leaves if leaf.tool in _HOOK_RUNNERS), ""):
        return candidate.unfit or f"the hooks of {hooks} may change files"
    return candidate.unfit or "its exit status says nothing" * (candidate.run.tool in _ONLY_LIST)
