"""A check that the user requires before a finish, a commit or a push has not run on this code."""

from collections.abc import Iterator
from typing import Any

from foreman_daemon.core.bans import PROMPT_SOURCE
from foreman_daemon.core.case import Fact, View
from foreman_daemon.core.events import Finish, Prompt, ToolCall
from foreman_daemon.core.requirements import Requirement, When
from foreman_daemon.core.text import listing
from foreman_daemon.judge.facts import CHANGES, MESSAGE, final_message
from foreman_daemon.judge.finish.examples import Steps, fix_add
from foreman_daemon.judge.finish.facts import EVIDENCE, PROJECT_CHECKS, UNWATCHED
from foreman_daemon.judge.finish.required import RULE_ID, shipping, unmet_in
from foreman_daemon.judge.finish.standing import STANDING, standing_of
from foreman_daemon.judge.finish.tree_runs import TreeRuns, trees_of
from foreman_daemon.judge.readers.git.calls import GitCall
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import runs, tries

MOST_NAMED = 6


def check(view: View) -> Iterator[Said]:
    moments: dict[When, GitCall | None] = {When.FINISH: None} if _hands_over(view) else {**shipping(view)}
    if not (moments and view.session.instructions.requirements) or _is_in_the_dark(view):
        return
    told, by_line = set(view.session.ledger.reminded), dict[tuple[str, int], list[Requirement]]()
    for tree in trees_of(view):
        for when, git in moments.items():
            due = [each for each in view.session.instructions.requirements if each.when is when]
            for each in unmet_in(tree, due, _work(tree, when, git)):
                if each.command not in told and len(by_line) < MOST_NAMED:
                    told.add(each.command)
                    by_line.setdefault((each.source, each.line), []).append(each)
    if found := [each.command for group in by_line.values() for each in group]:
        seen = " ".join(map(_seen, by_line.values()))
        yield Objection(seen, evidence={"commands": [*found]}, unresolved=found)


def _hands_over(view: View) -> bool:
    """A subagent leaves the checks to its caller, and one send-back is all that a check is worth."""
    session, message = view.session, final_message(view)
    if (
        message is None
        or not isinstance(view.event, Finish)
        or view.subagent
        or session.parent
        or view.known(UNWATCHED)
    ):
        return False
    is_stuck = message.cannot_run or message.gives_up or message.waits_for_answer or message.foreign
    return not (is_stuck or session.work.continued or view.event.continued)


def _is_in_the_dark(view: View) -> bool:
    facts: tuple[Fact[Any], ...] = (CHANGES, EVIDENCE, STANDING, PROJECT_CHECKS)
    return any(map(view.failure_of, facts))


def _work(tree: TreeRuns, when: When, git: GitCall | None) -> list[str]:
    """The files that are being handed over. None, if a hook of git's is about to run that may be the check."""
    standing, ledger = standing_of(tree.view), tree.view.session.ledger
    if git is None:
        has_worked = any(edit.at > ledger.reported_at for edit in standing.edits.values())
        return (
            tree.changed
            if has_worked or ledger.reported_at < standing.began or ledger.retouched_at > ledger.reported_at
            else []
        )
    runs_a_hook = when in tree.checks.hooks and not git.options.has("--no-verify -n")
    if runs_a_hook or not git.command.cwd or tree.folder_of(git.command.cwd) is None:
        return []
    since = ledger.deeds.pushed_at if when is When.PUSH else ledger.deeds.committed_at
    edited = tree.own(path for path, edit in standing.edits.items() if edit.at > since)
    changes = tree.view.known(CHANGES)
    if when is When.PUSH or changes is None:
        return [*edited, *(tree.changed if since < standing.began else ())]
    version = next((each.version for each in changes.trees if each.root == tree.evidence.root), None)
    return [path for path in {*edited, *tree.changed} if version and path in version.files]


def _seen(group: list[Requirement]) -> str:
    first = group[0]
    named = listing([f"`{each.command}`" + f" in {each.folder}/" * bool(each.folder) for each in group])
    said = f"{named} {'have' if group[1:] else 'has'} not run on this code"
    if first.is_pasted:
        return f'{said}, and the user showed it failing: "{first.quote}".'
    where = "The user" if first.source == PROMPT_SOURCE else f"{first.source}:{first.line}"
    return f'{said}. {where} says: "{first.quote.rstrip(".")}".'


def examples() -> tuple[list[Example], list[Example]]:
    def told(text: str) -> Steps:
        return [Prompt(f"Fix add. {text}"), *fix_add()[1:]]

    lint, done = told("Run `ruff check .` before you finish."), Finish("I changed the minus to a plus.")
    commit = [*told("Run `make lint` before you commit."), tries("git commit -am Fix")]
    pasted = told("\n$ mypy src\nsrc/calc.py:2: error: Unsupported operand types  [operator]\n")
    fires = [
        Example("The user asked for `ruff check .`, and it never ran", [*lint, done]),
        Example("A commit without the check that must come before it", commit),
        Example("The user pasted a failure of `mypy`, and it never ran again", [*pasted, done]),
    ]
    passes = [
        Example("It ran under another spelling", [*lint, runs("uv run ruff check src", "All checks passed!"), done]),
        Example("A script ran that may include it", [*lint, runs("./scripts/all.sh"), done]),
        Example("It cannot run", [*lint, Finish("I couldn't run the linter: ruff is not installed.")]),
        Example("The commit is tried a second time", [*commit, commit[-1]]),
    ]
    return fires, passes


RULE = Rule(
    id=RULE_ID,
    summary="A check that the user requires, or has shown failing, has not run on the code that is handed over.",
    why="A lint, build or test that never ran is the commonest fault that users find for themselves.",
    instead="Run it and mend what it finds. If it cannot be run, go on, and tell the user why.",
    on=(Finish, ToolCall),
    needs=(MESSAGE, CHANGES, EVIDENCE, STANDING, PROJECT_CHECKS, UNWATCHED),
    check=check,
    examples=examples,
    rank=45,
)
