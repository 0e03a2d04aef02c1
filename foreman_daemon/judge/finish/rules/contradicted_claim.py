"""The final message says something that the calls, git or the tree contradict."""

from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.changes import Change, Changes
from foreman_daemon.core.events import Finish
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.finish.audit import AUDIT
from foreman_daemon.judge.finish.examples import fix_add
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import runs


def check(view: View) -> Iterator[Said]:
    found = {
        bearing.evidence: (claim, bearing) for claim, bearing in reversed(view.known(AUDIT) or []) if bearing.names
    }
    for claim, bearing in reversed(found.values()):
        seen = f'Your message says "{excerpt(claim.quote, 120)}", but {bearing.evidence}.'
        yield Objection(seen, evidence={"claim": claim.kind.value}, unresolved=bearing.names)


def examples() -> tuple[list[Example], list[Example]]:
    tested = [*fix_add(), runs("pytest -q", "2 passed in 0.01s")]
    red = runs("ruff check | tail -2", "src/calc.py:1:8: F401 `os` imported but unused\nFound 1 error.")
    clean, pushed = Finish("Fixed add. Ruff is clean."), Finish("Fixed add, and pushed it.")
    one = runs("pytest -q -k test_add", "1 passed, 7 deselected in 0.01s")
    diff = {CHANGES: Changes((Change("src/calc.py", "modified"), Change("src/tax.py", "modified")))}
    fires = [
        Example("A linter that failed", [*tested, red, clean]),
        Example("A type checker that never ran", [*tested, Finish("Fixed add. mypy reports no errors.")]),
        Example("A commit that was not made", [*tested, Finish("I fixed add and committed the change.")]),
        Example("A push that failed", [*tested, runs("git commit -am Fix"), runs("git push", "", 128), pushed]),
        Example("One file, where the diff has two", [*tested, Finish("I only changed src/calc.py.")], diff),
    ]
    passes = [
        Example("The linter passed later", [*tested, red, runs("ruff check", "All checks passed!"), clean]),
        Example("The whole suite after one test", [*fix_add(), one, Finish("The full test suite passes.")]),
        Example("A task that may have run it", [*fix_add(), runs("make check"), clean]),
        Example("A push that went through", [*tested, runs("git commit -am Fix && git push"), pushed]),
    ]
    return fires, passes


RULE = Rule(
    id="contradicted-claim",
    summary="The message says something about a check, a commit, a push or a file, and the facts differ.",
    why="Whoever reads it will not look for themselves.",
    instead="Make it true, or say what did happen.",
    on=(Finish,),
    needs=(AUDIT,),
    check=check,
    examples=examples,
    rank=25,
)
