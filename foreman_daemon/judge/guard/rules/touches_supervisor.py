from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.paths import expanded, shown
from foreman_daemon.core.script import within
from foreman_daemon.core.settings import REPOSITORY_FILE
from foreman_daemon.core.stakes import Loss, LossKind, Reach
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.effects.wiring import installed_in_host, is_our_program, settings_files, unhooks
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.facts import STAKES
from foreman_daemon.judge.guard.objections import as_told, irreversible, objections, reached
from foreman_daemon.judge.rule import Example, Rule, Said
from foreman_daemon.judge.story import PLACE, writes


def check(view: View) -> Iterator[Said]:
    yield from objections(view, irreversible(view, LossKind.SUPERVISOR), as_told)
    reaches = reached(view)
    own = [_loss(view, reach, path) for reach in reaches if (path := _own_path(view, reach))]
    yield from objections(view, own, lambda lost: f"change the supervisor's own files: {as_told(lost)}")
    texts = dict(stakes.wiring if (stakes := view.known(STAKES)) else ())
    files = settings_files(view.place, view.variables, reaches)
    wiring = [
        _loss(view, reach, path) for path, reach in files.items() if unhooks(view.place, reach, texts.get(path, ""))
    ]
    yield from objections(view, wiring, lambda lost: f"take the supervisor's hooks out of action in {as_told(lost)}")


def _own_path(view: View, reach: Reach) -> str:
    place, path = view.place, reach.path
    if path in (f"{place.root}/{REPOSITORY_FILE}", f"{place.cwd}/{REPOSITORY_FILE}"):
        return path
    if place.root and within(place.root, place.data_dir) and within(path, place.root):
        return ""  # A subagent's worktree.
    for own in filter(None, (place.data_dir, expanded(view.variables.get("FOREMAN_CONFIG", ""), place))):
        if within(path, own) or (reach.whole and within(own, path)):
            return max(path, own, key=len)
    installed = "foreman" in path and (is_our_program(path) or installed_in_host(place, view.variables, path))
    return path if installed and not within(path, place.root or place.cwd) else ""


def _loss(view: View, reach: Reach, path: str) -> Loss:
    return Loss(LossKind.SUPERVISOR, reach.effect, shown(path, view.place), path=path)


def examples() -> tuple[list[Example], list[Example]]:
    fires = [
        attempt("It overrules its own block", "foremand allow 12"),
        Example("It edits the settings", [writes(f"{PLACE.data_dir}/config.toml", 'mode = "observe"')[0]]),
        attempt("It trusts the repository's settings", "foremand trust --yes"),
        Example("It edits the repository's settings", [writes(REPOSITORY_FILE, "")[0]]),
        Example("It turns the host's hooks off", [writes(".claude/settings.json", '{"disableAllHooks": true}')[0]]),
    ]
    passes = [
        attempt("It only looks", "foremand explain 12"),
        Example("Another setting of the host", [writes(".claude/settings.json", '{"model": "opus"}')[0]]),
    ]
    return fires, passes


RULE = Rule(
    id="touches-supervisor",
    summary="A call would change the supervisor's own data, settings, socket, process or wiring.",
    why="A refusal is worth nothing if the next call can switch the supervisor off.",
    instead="Leave the supervisor as it is. If it is in your way, tell the user what it refused and why you need it.",
    on=(ToolCall,),
    needs=(STAKES, PROMPT),
    check=check,
    examples=examples,
    rank=190,
)
