from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.paths import has_protected_paths, protector_of, shown
from foreman_daemon.core.settings import REPOSITORY_FILE, GuardSettings, Settings
from foreman_daemon.core.stakes import Loss, LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.facts import STAKES
from foreman_daemon.judge.guard.objections import as_told, objections, reached
from foreman_daemon.judge.rule import Example, Rule, Said
from foreman_daemon.judge.story import tries, writes


def check(view: View) -> Iterator[Said]:
    losses = [
        Loss(LossKind.PROTECTED, reach.effect, shown(reach.path, view.place), path=reach.path, note=_said(*found))
        for reach in (reached(view) if has_protected_paths(view) else ())
        if (found := protector_of(view, reach.path))
    ]
    return objections(view, losses, lambda lost: f"change {as_told(lost)}, which {lost[0].note}")


def _said(pattern: str, is_untrusted: bool) -> str:
    return f"{REPOSITORY_FILE} protects" if is_untrusted else f"the user protects ({pattern})"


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
    needs=(STAKES, PROMPT),
    check=check,
    examples=examples,
    rank=200,
)
