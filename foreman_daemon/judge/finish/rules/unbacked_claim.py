"""The final message says that tests pass, and no run since the last change shows it."""

from collections.abc import Iterator
from difflib import get_close_matches

from foreman_daemon.core.case import View
from foreman_daemon.core.claims import Claim, ClaimKind
from foreman_daemon.core.events import Finish
from foreman_daemon.core.evidence import Result
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.facts import MESSAGE, PROMPT, final_message
from foreman_daemon.judge.finish.examples import Steps, fix_add
from foreman_daemon.judge.finish.standing import STANDING, Standing, is_whole, standing_of, when
from foreman_daemon.judge.finish.state_of_work import UNTESTED, only_explains, quoted, untested
from foreman_daemon.judge.readers.language.message import Strength
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import runs, writes

SMALL_EDIT = 6  # Lines, changed by hand after a green run. Real agents do that to please a linter.
SLIP = 0.9  # A label that is this much like one which passed is a slip for that one.


def check(view: View) -> Iterator[Said]:
    message, standing = final_message(view), standing_of(view)
    if message is None or message.foreign or message.owns_up_to_no_run:
        return
    if (message.discloses or message.has_misgivings) and standing.failures:
        return  # "Seven of eight pass" tells of the last run, and nobody will take the work for done.
    files = [path for path in untested(view) if path in standing.changed]
    claim = next((each for each in message.claims if each.kind is ClaimKind.TESTS), None)
    if claim and (seen := _why_unbacked(view, claim, files)):
        said = f'Your message says "{excerpt(claim.quote, 120)}", but {seen}.'
        yield Objection(said, evidence={"changed": list(files)}, unresolved=[UNTESTED])
    elif message.claim in (Strength.TRIED, Strength.TESTS, Strength.ALL_TESTS) and (missed := _missed(standing)):
        seen = f"your last run, `{missed.command}` {when(view, missed)}, failed because it found no such test"
        yield Objection(f"Your message says {quoted(message)}, but {seen}.", unresolved=[UNTESTED])


def _why_unbacked(view: View, claim: Claim, files: list[str]) -> str:
    """Empty if a call may bear it out, as one from before supervision began."""
    standing, ledger = standing_of(view), view.session.ledger
    ran = [run.result for run in standing.runs if not run.result.found_none]
    ran = [each for each in ran if each.session == view.session.row or each.status != "failed"]
    if files and ran:
        seen = f"you changed {standing.name_edits(files)} after the last run, `{ran[-1].command}` {when(view, ran[-1])}"
        return "" if _is_a_last_touch(view, ran[-1], files) else seen
    if not view.session.job.text:
        return ""
    if files:
        return f"no test has run to its end since you changed {standing.name_edits(files)}"
    may_have_run = ran or ledger.maybe_tested_at or ledger.blind_at or ledger.unfinished
    return (
        ""
        if may_have_run or claim.reach == "some" or only_explains(view)
        else "no test has run to its end in this session"
    )


def _is_a_last_touch(view: View, run: Result, files: list[str]) -> bool:
    """A few lines, or whatever it took to satisfy a linter, after the tests passed in this job."""
    standing = standing_of(view)
    is_small = 0 <= view.session.ledger.small_edits <= SMALL_EDIT and all(standing.edits[path].step for path in files)
    complained = any(state.last_failure and state.last_failure.at > run.at for state in standing.checks)
    return (is_small or complained) and run.status == "passed" and run.at >= standing.began


def _missed(standing: Standing) -> Result | None:
    """A mistyped label is no failure. But the tests that the agent last meant to run have not run."""
    passes = [run.result for run in standing.current if run.result.status == "passed"]
    last = standing.runs[-1].result if standing.runs else None
    if last is None or not last.mistyped or last.at < standing.began or any(map(is_whole, passes)):
        return None
    ran = [target for result in passes if not (result.mistyped or result.deselected) for target in result.scope.targets]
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
