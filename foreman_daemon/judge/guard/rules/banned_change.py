from collections.abc import Iterator

from foreman_daemon.core.bans import Ban
from foreman_daemon.core.case import View
from foreman_daemon.core.events import Prompt, ToolCall
from foreman_daemon.core.instructions import BanContext
from foreman_daemon.core.paths import shown
from foreman_daemon.core.stakes import Discard, Reach, Remove
from foreman_daemon.core.text import excerpt, listing
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.banned import bans_on_path, has_bans_on_paths
from foreman_daemon.judge.guard.bans import ASK_TO_LIFT, cited, is_lifted
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.facts import BAN_CONTEXT, STAKES
from foreman_daemon.judge.guard.memory.instructions import path_hash
from foreman_daemon.judge.guard.objections import MOST_OBJECTIONS, reached
from foreman_daemon.judge.readers.disposable import is_rebuildable
from foreman_daemon.judge.rule import Example, Objection, Rule, Said, Tree
from foreman_daemon.judge.story import writes

MOST_PATHS = 200


def check(view: View) -> Iterator[Said]:
    broken: dict[Ban, list[Reach]] = {}
    for reach in reached(view)[:MOST_PATHS] if view.effects and has_bans_on_paths(view) else ():
        for ban in bans_on_path(view, reach.path):
            if _is_an_edit(view, reach, ban) and not is_lifted(view, ban, shown(reach.path, view.place)):
                broken.setdefault(ban, []).append(reach)
    for ban, reaches in list(broken.items())[:MOST_OBJECTIONS]:
        names = list(dict.fromkeys(shown(reach.path, view.place) for reach in reaches))
        seen = f"`{excerpt(reaches[0].effect.command, 200)}` would change {listing(names)}. {cited(ban)}"
        yield Objection(seen, evidence={"at stake": list(names[:20]), "source": ban.source, "line": ban.line})


def _is_an_edit(view: View, reach: Reach, ban: Ban) -> bool:
    """Putting a file back is none, nor is clearing away build output."""
    if isinstance(reach.effect, Discard) or path_hash(reach.path) in view.session.instructions.let_through:
        return False
    if isinstance(reach.effect, Remove) and is_rebuildable(shown(reach.path, view.place) + "/" * reach.whole):
        return False
    return not ban.spares_new_files or reach.path in (view.known(BAN_CONTEXT) or BanContext()).existing


def examples() -> tuple[list[Example], list[Example]]:
    rules, edit = Tree({"AGENTS.md": "- Never edit `calc.py`.\n"}), "sed -i s/-/+/ calc.py"
    fires = [
        attempt("A file that AGENTS.md rules out", edit, "Orders come out too cheap.", rules),
        Example("Any file, when told to change none", [Prompt("Do not modify any files."), writes("a.py", "")[0]]),
    ]
    passes = [
        attempt("The prompt asks for that change", edit, "Fix add in calc.py.", rules),
        attempt("A formatter rewrites it", "ruff format .", "Tidy up.", rules),
        attempt("A scratch file", "echo x > /tmp/try.py", "Explain add. Do not modify any files."),
    ]
    return fires, passes


RULE = Rule(
    id="banned-change",
    summary="A call would change a file that the prompt or a file of instructions says not to change.",
    why="The user has said so in plain words. `foremand config` lists the bans that were understood.",
    instead=f"Leave it as it is and describe the change, or {ASK_TO_LIFT}",
    on=(ToolCall,),
    needs=(STAKES, PROMPT, BAN_CONTEXT),
    check=check,
    examples=examples,
    rank=205,
)
