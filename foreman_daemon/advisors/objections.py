"""Turns scores into findings that name the check, its score and what it was about."""

from collections.abc import Iterator, Mapping, Sequence

from foreman_daemon.advisors.catalogue import Duty, Responsibility
from foreman_daemon.advisors.questioner import Opinion
from foreman_daemon.core.text import clip
from foreman_daemon.core.verdict import Action, Finding

QUESTION_SHOWN = 300
# Among findings of the same strictness, the first is told first.
_ORDER = (Duty.ESCALATE, Duty.SUMMON, Duty.STOP, Duty.WARN, Duty.STEER, Duty.REVIEW)


def failures(
    active: Sequence[Responsibility], scores: Mapping[str, float]
) -> Iterator[tuple[Responsibility, dict[str, float]]]:
    """Each responsibility that has failed checks, with their scores."""
    for one in sorted(active, key=lambda one: _ORDER.index(one.duty)):
        answered = {name: scores[key] for name in one.checks if (key := one.question_name(name)) in scores}
        if failed := {name: score for name, score in answered.items() if one.checks[name].fails(score)}:
            yield one, failed


def objection(one: Responsibility, failed: Mapping[str, float], action: Action, subject: str) -> Finding:
    """`subject` is what was judged, such as "`rm x`" or "the work up to step 4"."""
    reasons = []
    for name, score in failed.items():
        check = one.checks[name]
        meaning = check.trouble or f'"{clip(check.instructions, QUESTION_SHOWN)}"'
        bar = f"the limit is {check.min_threshold:g}" if check.yes_is_trouble else f"it needs {check.min_threshold:g}"
        reasons.append(f"{meaning} ({name} scored {round(score, 3):g}; {bar})")
    return Finding(
        rule=one.id,
        action=action,
        seen=f"The decision model objects to {subject}: {'; '.join(reasons)}.",
        instead=one.failure_message or f"{one.id} requires a yes to each of these. Change your work, or tell the user.",
        evidence=dict(failed),
    )


def unanswered(active: Sequence[Responsibility], opinion: Opinion) -> list[Responsibility]:
    scores = opinion.scores
    return [one for one in active if any(one.question_name(name) not in scores for name in one.checks)]
