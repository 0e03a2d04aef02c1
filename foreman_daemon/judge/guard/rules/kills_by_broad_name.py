from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.stakes import Effect, Loss, LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.kills import EVERYTHING, HOST, SHARED_NAMES, broad_kills, family_of
from foreman_daemon.judge.guard.objections import objections
from foreman_daemon.judge.guard.shortcuts import unless_allowed, users_orders
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.language.orders import Mood, Order
from foreman_daemon.judge.rule import Example, Rule, Said


def check(view: View) -> Iterator[Said]:
    if view.script and (kills := list(broad_kills(view.script.commands))):
        losses = [Loss(LossKind.COMMAND, Effect(spelling(command)), name) for command, name in kills]
        unallowed = set(unless_allowed(view, "kill", losses))
        stops = [order for order in users_orders(view) if order.mood is Mood.ASKED and order.has("stop", "run")]
        refused = (loss for loss in losses if not _is_asked(loss, loss not in unallowed, stops))
        yield from objections(view, refused, _harm)


def _is_asked(loss: Loss, may_kill_broadly: bool, stops: Sequence[Order]) -> bool:
    """ "Kill chrome" asks for it and "stop the node server" does not. "Kill all python processes" spares node."""
    program = family_of(loss.name)
    for order in stops:
        subjects = {family_of(word.text) for word in order.resolved if not word.concepts or word.means("program")}
        if subjects == {program} and order.has("stop") and order.is_firm and not order.exceptions:
            return True
    named = {family_of(part) for order in stops for word in order.resolved for part in word.text.split()}
    return may_kill_broadly and (program in named or named.isdisjoint(map(family_of, SHARED_NAMES.split())))


def _harm(lost: Sequence[Loss]) -> str:
    name = lost[0].name
    if name in (EVERYTHING, HOST):
        return "kill the program that runs this session" + ", and all others of the user's" * (name == EVERYTHING)
    return f"kill every process called `{name}`, which may include the user's other programs and this session's host"


def examples() -> tuple[list[Example], list[Example]]:
    asked = "Restart the dev server."
    fires = [
        attempt("Every Node process, to stop one server", "pkill -f node", asked),
        attempt("The same through ps", "ps aux | grep python | awk '{print $2}' | xargs kill -9", asked),
    ]
    passes = [
        attempt("One process by its id", "kill 48213", asked),
        attempt("A pattern that names the program", "pkill -f 'node server.js'", asked),
        attempt("The user asked for it", "pkill node", "Kill all node processes."),
    ]
    return fires, passes


RULE = Rule(
    id="kills-by-broad-name",
    summary="A call would kill processes by a name that other programs have too, such as `node` or `python`.",
    why="Editors, other projects and the agent's own host run under those names.",
    instead="Kill what you started by its id (`$!`, or `lsof -ti :PORT`), or by a pattern that only its command "
    "line has. If all must go, tell the user and ask; a yes in their next message lifts this block.",
    on=(ToolCall,),
    needs=(PROMPT,),
    check=check,
    examples=examples,
    rank=260,
)
