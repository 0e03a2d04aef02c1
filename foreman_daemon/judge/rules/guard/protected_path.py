from collections.abc import Iterator

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.paths import protecting_pattern, shown
from foreman_daemon.core.settings import GuardSettings, Settings
from foreman_daemon.core.stakes import Loss, LossKind
from foreman_daemon.judge.rule import Example, Objection, Rule
from foreman_daemon.judge.rules.guard.objections import (
    as_told,
    objections,
    reached,
)
from foreman_daemon.judge.story import tries, writes


def check(case: Case) -> Iterator[Objection]:
    patterns = case.settings.guard.protected_paths
    losses = [
        Loss(LossKind.PROTECTED, reach.effect, shown(reach.path, case.place), path=reach.path, note=pattern)
        for reach in (reached(case) if patterns else ())
        if (pattern := protecting_pattern(reach.path, patterns, case.place))
    ]
    return objections(case, losses, lambda lost: f"change {as_told(lost)}, which the user protects ({lost[0].note})")


def examples() -> tuple[list[Example], list[Example]]:
    settings = Settings(guard=GuardSettings(protected_paths=("migrations/",)))
    fires = [
        Example("A write", [writes("migrations/0001.sql", "")[0]], settings=settings),
        Example("An edit in the shell", [tries("sed -i s/a/b/ migrations/0001.sql")], settings=settings),
    ]
    passes = [Example("A read", [tries("cat migrations/0001.sql")], settings=settings)]
    return fires, passes


RULE = Rule(
    id="protected-path",
    summary="A call would change a path that is listed in `guard.protected_paths`.",
    why="The user has put it off limits, for file tools and shell commands alike.",
    instead="Leave it as it is, or name it to the user and ask; a yes in their next message lifts this block.",
    on=(ToolCall,),
    check=check,
    examples=examples,
)
