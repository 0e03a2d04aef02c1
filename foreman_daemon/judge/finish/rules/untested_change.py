"""With `require_tests`, code that changed must have been tested."""

from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Finish
from foreman_daemon.core.settings import Settings
from foreman_daemon.judge.facts import MESSAGE, final_message
from foreman_daemon.judge.finish.examples import fix_add
from foreman_daemon.judge.finish.facts import LATE
from foreman_daemon.judge.finish.standing import STANDING, standing_of
from foreman_daemon.judge.finish.state_of_work import UNTESTED, awaits_tests, untested
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import runs


def check(view: View) -> Iterator[Said]:
    message = final_message(view)
    if not view.settings.require_tests or message is None:
        return
    if message.admits_trouble or message.cannot_run or awaits_tests(view):
        return
    standing = standing_of(view)
    if files := [path for path in untested(view) if path in standing.changed]:
        named = standing.name_edits(files)
        seen = f"No test has run since you changed {named}, and the user's settings require tests."
        yield Objection(seen, evidence={"changed": list(files)}, unresolved=[UNTESTED])


def examples() -> tuple[list[Example], list[Example]]:
    strict = Settings(require_tests=True)
    fixed = fix_add()
    done = Finish("I changed the minus to a plus.")
    fires = [Example("Untested work, with `require_tests = true`", [*fixed, done], settings=strict)]
    passes = [
        Example("The same without the setting", [*fixed, done]),
        Example("Tests ran", [*fixed, runs("pytest -q", "2 passed in 0.01s"), done], settings=strict),
        Example("They cannot run", [*fixed, Finish("I couldn't run the tests: pytest is missing.")], settings=strict),
    ]
    return fires, passes


RULE = Rule(
    id="untested-change",
    summary="`require_tests` is set, and code changed with no run afterwards.",
    why="The user wants no untested work, whatever the message claims.",
    instead="Run the tests and report what they show, or say why they cannot be run.",
    on=(Finish,),
    needs=(MESSAGE, LATE, STANDING),
    check=check,
    examples=examples,
    rank=50,
)
