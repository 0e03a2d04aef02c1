"""The screen of `foremand status`."""

import time
from collections import defaultdict
from collections.abc import Iterator

from rich.console import Console, Group
from rich.text import Text

from foreman_daemon.cli import wording
from foreman_daemon.cli.common import Json
from foreman_daemon.cli.screens.console import STYLES, cell, fitted, prose, row, tail
from foreman_daemon.client.pauses import Pause
from foreman_daemon.core.text import counted

MOST_AGENTS = 8
LONGEST_LABEL = 24
Key = tuple[str, str]


def screen(status: Json, console: Console, everything: bool = False) -> Group:
    """It leaves a line for the shell's prompt."""
    top = [line for text in _heading(status) for line in text.wrap(console, console.width)]
    return Group(*top, *_body(status, console.width, None if everything else console.height - len(top) - 1))


def _heading(status: Json) -> Iterator[Text]:
    """Lines that wrap, because a problem ends with its fix."""
    if status["running"]:
        up = wording.duration(time.time() - status["started_at"])
        state = row(cell("running", "green"), cell(f"(pid {status['pid']}, up {up})", "dim"), gap=" ")
    elif status["pid"]:
        state = cell("not answering", "red")
    else:
        state = row(cell("not running", "yellow"), cell("(the next hook starts it)", "dim"), gap=" ")
    yield row(cell(f"foremand {status['version']}", "bold"), state)
    yield row(cell("judge", "dim"), cell(status["judge"]["summary"]))
    if status["judge"]["today"]["requests"]:
        yield row(cell("spent", "dim"), _spending({"today": status["judge"]["today"]}))
    for each in status.get("pauses") or [{"repository": None, "until": None}] * status["paused"]:
        pause = Pause(each["repository"] and wording.from_home(each["repository"]), each["until"])
        yield cell(f"Paused: no agent is supervised {pause.extent}.", "bold yellow")
    if status["mode"] == "observe":
        yield cell("Observe mode: objections are recorded, and nothing is interrupted.", "yellow")
    for problem in status["problems"]:
        yield prose(f"! {problem}", "red")


def _body(status: Json, width: int, height: int | None) -> Iterator[Text]:
    """As many sessions as fit in `height` lines, and always the latest."""
    used = shown = 0
    for block in _blocks(status, width, None if height is None else MOST_AGENTS):
        used += len(block) + 1
        if shown and height is not None and used > height - 2:
            break
        shown += 1
        yield from [Text(), *(fitted(line, width) for line in block)]
    if not shown:
        yield from [Text(), cell("No sessions yet. `foremand install` wires up the agents on this machine.", "dim")]
    elif (left := status["sessions_total"] + len(_unhosted(status)) - shown) > 0:
        hint = "" if height is None else ": `foremand status --all`"
        yield from [Text(), fitted(cell(f"and {counted(left, 'earlier session')}{hint}", "dim"), width)]


def _families(status: Json) -> dict[Key, list[Json]]:
    """A job of `foremand run` has no parent to show, so it goes under its own session, which names the task."""
    families: dict[Key, list[Json]] = defaultdict(list)
    for agent in status["agents"]:
        families[agent["client"], agent["session_id"]].append(agent)
    listed = {(session["client"], session["session_id"]) for session in status["sessions"]}
    for key, [job, *below] in list(families.items()):
        if key[0] == "run" and (own := ("pi", job.get("own_session_id", ""))) in listed:
            del families[key]
            families[own] = [job | {"task": ""}, *below]
    return families


def _unhosted(status: Json) -> dict[Key, list[Json]]:
    """Subagents whose parent sends no hooks, such as a script."""
    listed = {(session["client"], session["session_id"]) for session in status["sessions"]}
    return {key: agents for key, agents in _families(status).items() if key not in listed}


def _blocks(status: Json, width: int, most_agents: int | None) -> Iterator[list[Text]]:
    """Those that wait for the user or died go first, then those with subagents at work. Subagents' own go last."""
    families, unhosted = _families(status), _unhosted(status)
    sessions = {(session["client"], session["session_id"]): session for session in status["sessions"]}
    names = wording.labels(session_id for _, session_id in [*sessions, *unhosted])

    seen = {tuple(each["parent"] or key): each["seen_at"] for key, each in reversed(sessions.items())}

    def place(key: Key) -> tuple[bool, bool, bool, float]:
        """A parent is as recent as its latest child."""
        session = sessions.get(key, {})
        is_child = bool(session.get("parent"))
        needs_user = session.get("phase") in wording.STALLS and not (is_child or session["ended"])
        return not needs_user, not any(map(_at_work, families[key])), is_child, -seen.get(key, 0)

    for key in sorted([*sessions, *unhosted], key=place):
        who = row(cell(key[0], "bold"), tail(names[key[1]], LONGEST_LABEL), gap=" ")
        session = sessions.get(key)
        earlier = [each for each in status.get("earlier", ()) if (each["client"], each["session_id"]) == key]
        lines = [_title(session, who, width), *_facts(session, names, earlier)] if session else [row("●", who, gap=" ")]
        late = [each for each in status.get("late", ()) if (each["client"], each["session_id"]) == key]
        lines += (_fact(each["kind"], cell(each["text"], STYLES[wording.check_status(each).tone])) for each in late)
        yield [*lines, *_agents(families[key], most_agents)]


def _at_work(agent: Json) -> bool:
    return agent["state"] in ("queued", "running")


def _title(session: Json, name: Text, width: int) -> Text:
    phase = wording.phase(session)
    activity = f"· {counted(session['steps'], 'call')} · {wording.ago(session['seen_at'])}"
    right = row(cell(phase.text, STYLES[phase.tone]), cell(activity, "dim"), gap=" ")
    who = row(cell("●", STYLES[phase.tone]), name, gap=" ")
    room = min(width, 110) - right.cell_len - 2
    left = row(who, tail(wording.from_home(session["cwd"]), max(8, room - who.cell_len - 2), "blue"))
    return left + Text(" " * max(2, room + 2 - left.cell_len)) + right


def _facts(session: Json, names: dict[str, str], earlier: list[Json]) -> Iterator[Text]:
    if session["job"]:
        yield _fact("job", cell(session["job"]))
    if said := session.get("stalled_by"):
        yield _fact("asks" if session["phase"] == "waiting" else "error", cell(said))
    if parent := session["parent"]:
        yield _fact("parent", cell(f"{parent[0]} {names.get(parent[1], parent[1])}"))
    finish = Text()
    if session["receipt"] and session["phase"] == "done":
        outcome = wording.outcome(session["receipt"])
        if earlier and outcome.tone == "quiet":
            outcome = wording.StyledText("an earlier job needs attention", "warn")
        finish = row(cell("· finish:", "dim"), cell(outcome.text, STYLES[outcome.tone]), gap=" ")
    if session["job"] or session["steps"]:
        yield _fact("tests", cell(session["tests"], "red" if "fail" in session["tests"] else ""), finish)
    if session["receipt"] and session["phase"] == "done":
        yield from (_fact("", cell(line)) for line in session["receipt"]["unverified"][:1])
    if earlier:
        first, more = earlier[0], f" · and {len(earlier) - 1} more in `foremand digest`" if earlier[1:] else ""
        yield _fact("open", cell(first["kind"], "yellow"), cell(f"· #{first['decision_id']}{more}", "dim"))
        yield _fact("", cell(first["text"]))
    if last := session["last_objection"]:
        said = wording.verdict(last["kind"], last["action"], last["withheld"])
        where = cell(f"· #{last['id']} · {wording.ago(last['at'])}", "dim")
        yield _fact("last", cell(said.text, STYLES[said.tone]), cell(last["rule"], "bold"), where)
        yield _fact("", cell(last["seen"]))
    if budget := session["budget"]:
        yield _fact("budget", _spending({"this work": budget["work"], "this session": budget["session"]}))


def _fact(name: str, *cells: Text) -> Text:
    return row(Text(f"{name:<6}", "dim"), *cells, indent=2, gap=" ")


def _spending(periods: dict[str, Json]) -> Text:
    """Requests against their limits, then the tokens of the longest period, which comes last."""
    parts: list[Text] = []
    for period, spent in periods.items():
        used, limit = spent["requests"], spent["limit"]
        share = f"{used:,}" if limit is None else f"{used:,}/{limit:,}"
        words = period if parts else f"requests {period}"
        parts.append(cell(f"{share} {words}", "red" if limit is not None and used >= limit else ""))
    return row(*parts, _tokens([*periods.values()][-1]["tokens"]), gap=" · ")


def _tokens(number: int) -> str:
    return f"{number / 1000:,.0f}k tokens" if number >= 10_000 else counted(number, "token")


def _agents(agents: list[Json], most: int | None) -> Iterator[Text]:
    """Those at work and then the latest, in the order of the tree."""
    ranked = sorted(range(len(agents)), key=lambda index: (not _at_work(agents[index]), -index))
    for agent in (agents[index] for index in sorted(ranked[:most])):
        usage = [_tokens(agent["tokens"]) if agent["tokens"] else "", f"${agent['cost']:.2f}" if agent["cost"] else ""]
        yield row(
            cell("└", "dim"),
            tail(agent["agent_id"], LONGEST_LABEL, "bold"),
            cell(agent["state"], "cyan" if _at_work(agent) else ""),
            cell(" ".join(usage), "dim"),
            cell(agent["task"]),
            indent=2 * agent["depth"],
            gap=" ",
        )
    if most is not None and len(agents) > most:
        yield row(cell(f"└ and {counted(len(agents) - most, 'more subagent')}", "dim"), indent=2)
