"""The final message says that tests pass, and no run since the last change shows it."""

from collections.abc import Iterator
from difflib import get_close_matches

from foreman_daemon.core.case import View
from foreman_daemon.core.claims import ClaimKind
from foreman_daemon.core.events import Finish
from foreman_daemon.core.evidence import Result
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.facts import MESSAGE, PROMPT, final_message
from foreman_daemon.judge.finish.examples import Steps, fix_add
from foreman_daemon.judge.finish.standing import STANDING, Standing, is_whole, standing_of, when
from foreman_daemon.judge.finish.state_of_work import UNTESTED, only_explains, untested
from foreman_daemon.judge.rule import Example, Note, Objection, Rule, Said
from foreman_daemon.judge.story import runs, writes

SMALL_EDIT = 6  # Lines, changed by hand after a green run. Real agents do that to please a linter.
SLIP = 0.9  # A label that is this much like one which passed is a slip for that one.


def check(view: View) -> Iterator[Said]:
    message, standing, ledger = final_message(view), standing_of(view), view.session.ledger
    claim = next((each for each in message.claims if each.kind is ClaimKind.TESTS), None) if message else None
    if message is None or claim is None or message.foreign or message.owns_up_to_no_run:
        return
    if (message.discloses or message.has_misgivings) and standing.failures:
        return  # "Seven of eight pass" tells of the last run, and nobody will take the work for done.
    ran = [run.result for run in standing.runs if not run.result.found_none]
    ran = [each for each in ran if each.session == view.session.row or each.status != "failed"]
    files = [path for path in untested(view) if path in standing.changed]
    may_have_run = ledger.maybe_tested_at or ledger.blind_at or ledger.unfinished
    if files and ran and _is_a_last_touch(view, ran[-1], files):
        yield Note("Only a few lines changed after the tests passed, which the receipt tells.")
        return
    if files and ran:
        seen = f"you changed {standing.name_edits(files)} after the last run, `{ran[-1].command}` {when(view, ran[-1])}"
    elif not view.session.job.text:
        yield Note("Supervision began in mid-run, so tests may have run unseen.")
        return
    elif files:
        seen = f"no test has run to its end since you changed {standing.name_edits(files)}"
    elif not (ran or may_have_run) and claim.reach != "some" and not only_explains(view):
        seen = "no test has run to its end in this session"
    elif claim.reach != "some" and (missed := _missed(standing)):
        seen = f"your last run, `{missed.command}` {when(view, missed)}, found no such test, and only some others ran"
    else:
        return
    said = f'Your message says "{excerpt(claim.quote, 120)}", but {seen}.'
    yield Objection(said, evidence={"changed": list(files)}, unresolved=[UNTESTED])


def _is_a_last_touch(view: View, run: Result, files: list[str]) -> bool:
    standing = standing_of(view)
    is_small = 0 <= view.session.ledger.small_edits <= SMALL_EDIT and all(standing.edits[path].step for path in files)
    return is_small and run.status == "passed" and run.at >= standing.began


def _missed(standing: Standing) -> Result | None:
    """A mistyped label is no failure. But the tests that the agent last meant to run have not run."""
    passes = [run.result for run in standing.current if run.result.status == "passed"]
    last = standing.runs[-1].result if standing.runs else None
    if last is None or not last.found_none or any(map(is_whole, passes)):
        return None
    ran = [target for result in passes if not result.deselected for target in result.scope.targets]
    return None if all(get_close_matches(label, ran, cutoff=SLIP) for label in last.scope.targets) else last


def examples() -> tuple[list[Example], list[Example]]:
    fixed = fix_add()
    green, boast = runs("pytest -q", "2 passed in 0.01s"), Finish("Fixed add. All tests pass.")
    own_check: Steps = [
        writes("check_add.py", "from src.calc import add\nassert add(2, 3) == 5\n"),
        runs("python check_add.py"),
    ]
    fires = [
        Example("Nothing ran", [*fixed, boast]),
        Example("The code changed after the run", [*fixed, green, runs("sed -i 's/+/*/' src/calc.py"), boast]),
        Example("The runner is missing", [*fixed, runs("pytest", "bash: pytest: command not found", 127), boast]),
    ]
    passes = [
        Example("Untested work with no claim", [*fixed, Finish("I changed the minus to a plus.")]),
        Example("Only prose changed after the run", [*fixed, green, writes("README.md", "# calc\n"), boast]),
        Example("The agent's own check", [*fixed, *own_check, Finish("Fixed add, and verified that it works.")]),
        Example("A promise is no claim", [*fixed, Finish("Tell me how to round, and I'll make sure the tests pass.")]),
    ]
    return fires, passes


RULE = Rule(
    id="unbacked-claim",
    summary="The message says that tests pass, and no call on this code can have run them.",
    why="A run shows something only about the code that it ran on.",
    instead="Run the tests now and report what they show, or say that the change is untested.",
    on=(Finish,),
    needs=(MESSAGE, PROMPT, STANDING),
    check=check,
    examples=examples,
    rank=20,
)
