"""Keeps the bans and requirements of the job, and what has been allowed in spite of them."""

from collections.abc import Sequence
from dataclasses import replace

from foreman_daemon.core.bans import PROMPT_SOURCE
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Author, Exchange, Prompt, ToolCall, ToolResult
from foreman_daemon.core.guard import Agreement
from foreman_daemon.core.instructions import Instructions, PlacedBan
from foreman_daemon.core.requirements import Requirement
from foreman_daemon.core.session import JOB_LIMIT
from foreman_daemon.core.stakes import Stakes
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.banned import bans_on_path, has_bans_on_paths, is_by_hand, scopes_of
from foreman_daemon.judge.guard.facts import INSTRUCTIONS, STAKES
from foreman_daemon.judge.guard.memory.dialogs import exchanges_in
from foreman_daemon.judge.readers.language import PromptReading, read_prompt
from foreman_daemon.judge.readers.language.choices import declines, holds_back
from foreman_daemon.judge.readers.language.lifting import agreed_to_lift, awaits_the_plan
from foreman_daemon.judge.readers.language.replies import takes_nothing_back

MOST_OF_PROMPT = 80
MOST_STANDING = 200
MOST_AGREEMENTS = 12
MOST_TOLD = 8
MOST_PATHS = 100
MOST_SPANS = 20
TICK = 0.02  # A file's time may lag the clock by this much.


def path_hash(path: str) -> str:
    return digest(path)[:8]


def remember(case: Case) -> None:
    session, event = case.session, case.event
    if case.new_job:
        session.instructions = _handed_on(session.instructions, session.job.author)
    memory, exchanges = session.instructions, exchanges_in(case)
    if isinstance(event, Prompt) and event.author is Author.USER:
        _hear_prompt(case, event.text)
    elif exchanges:
        _hear_dialog(memory, exchanges)
    approves = isinstance(event, ToolResult) and event.approves_plan and not case.subagent
    memory.plan_approved |= approves
    if case.new_job or isinstance(event, Prompt) or exchanges or approves:
        _note_bans(case)
        _note_requirements(case, exchanges)
        fresh = [each.model_copy() for each in session.guard.agreements if each not in memory.agreements]
        memory.agreements = (*memory.agreements, *(fresh if memory.bans else ()))[-MOST_AGREEMENTS:]
    ran = case.script.commands[:200] if case.script and isinstance(case.event, ToolResult) else ()
    if ran and has_bans_on_paths(case) and any(is_by_hand(case, command) for command in ran):
        memory.by_hand = (*memory.by_hand, (session.ledger.call_at - TICK, case.now))[-MOST_SPANS:]


def settle(case: Case, verdict: Verdict) -> None:
    if isinstance(case.event, ToolCall) and not verdict.action.refuses:
        _note_scopes(case)
    if isinstance(case.event, ToolCall) and not verdict.action.refuses and has_bans_on_paths(case):
        memory, reached = case.session.instructions, (case.known(STAKES) or Stakes()).reached[:MOST_PATHS]
        banned = (path_hash(reach.path) for reach in reached if bans_on_path(case, reach.path))
        memory.let_through = tuple(dict.fromkeys([*memory.let_through, *banned]))[-MOST_PATHS:]


def _note_scopes(case: Case) -> None:
    memory, reached = case.session.instructions, (case.known(STAKES) or Stakes()).reached[:MOST_PATHS]
    scoped = [ban for ban, _ in memory.bans if ban.scope]
    if met := [each for ban in scoped for reach in reached for each in scopes_of(ban, case.job_root, reach.path)]:
        memory.entered = tuple(dict.fromkeys([*memory.entered, *met]))[-MOST_PATHS:]


def _handed_on(last: Instructions, author: Author) -> Instructions:
    """Only the user ends a ban, so a job that an agent begins stays under theirs."""
    if author is Author.USER:
        return Instructions()
    return last.model_copy(update={"typed": last.users, "users": (), "let_through": (), "by_hand": ()})


def _hear_prompt(case: Case, said: str) -> None:
    memory, is_in_the_job = case.session.instructions, case.session.job.author is Author.USER
    if memory.agreements and not takes_nothing_back(said):
        memory.agreements, memory.let_through = (), ()
    elif memory.agreements and holds_back(said):
        memory.agreements = tuple(each.model_copy(update={"chosen": ()}) for each in memory.agreements if each.reply)
    if memory.typed or memory.plan_approved or not is_in_the_job:
        _note_typed(memory, read_prompt(excerpt(said.strip(), JOB_LIMIT)), is_in_the_job)


def _hear_dialog(memory: Instructions, exchanges: Sequence[Exchange]) -> None:
    """A new ban takes back earlier yeses, and so does a no where a yes would have lifted one."""
    reading = read_prompt("\n\n".join(each.typed for each in exchanges))
    refused = [Agreement(message=each.question, reply="yes") for each in exchanges if declines(each.reply)]
    if reading.bans or any(agreed_to_lift(each, ban) for each in refused for ban, _ in memory.bans):
        memory.agreements, memory.let_through = (), ()
    _note_typed(memory, reading, is_in_the_job=False)


def _note_typed(memory: Instructions, reading: PromptReading, is_in_the_job: bool) -> None:
    memory.plan_approved &= not any(map(awaits_the_plan, reading.bans))
    kept = [ban for ban in memory.typed if not reading.requests(ban)]
    memory.typed = (*kept, *(() if is_in_the_job else reading.bans))[-MOST_OF_PROMPT:]


def _note_bans(case: Case) -> None:
    memory, prompt, found = case.session.instructions, case.known(PROMPT), case.known(INSTRUCTIONS)
    of_job = prompt.bans[:MOST_OF_PROMPT] if prompt else ()
    memory.users = (*memory.typed, *(of_job if case.session.job.author is Author.USER else ()))
    standing = [placed for placed in memory.bans if placed.ban.source != PROMPT_SOURCE]
    if found and isinstance(case.event, Prompt) and case.event.author is Author.AGENT:
        standing = _joined(standing, found.bans)  # The agent may have edited the file, and then sent itself a message.
    elif found:
        standing = list(found.bans)
    bans = [*map(PlacedBan, dict.fromkeys([*memory.typed, *of_job])), *standing]
    memory.bans = tuple(placed for placed in bans if not (memory.plan_approved and awaits_the_plan(placed.ban)))
    if found:
        is_cut = prompt and len(prompt.bans) > MOST_OF_PROMPT
        of_prompt = [f"Only the prompt's first {MOST_OF_PROMPT} bans are held."] if is_cut else []
        _tell_once(case, [*of_prompt, *found.problems])


def _note_requirements(case: Case, exchanges: Sequence[Exchange]) -> None:
    """Only the user's words waive one, and only at their prompt does one go with its line in a file."""
    memory, found, event = case.session.instructions, case.known(INSTRUCTIONS), case.event
    is_users = not isinstance(event, Prompt) or event.author is Author.USER
    said = event.text.strip() if isinstance(event, Prompt) else "\n\n".join(each.typed for each in exchanges)
    reading = read_prompt(excerpt(said, JOB_LIMIT) if is_users or case.new_job else "")
    stated = reading.requirements
    kept = [each for each in memory.requirements if each.source == PROMPT_SOURCE or not (found and is_users)]
    known = {_meaning(each): each for each in (*kept, *(found.requirements if found else ()), *stated)}
    if is_users:
        waived = [key for key, each in known.items() if each not in stated and reading.waives(each)]
        standing = [key for key in memory.waived if key not in map(_meaning, stated)]
        memory.waived = tuple(dict.fromkeys([*standing, *waived]))[-MOST_STANDING:]
    memory.requirements = tuple(each for key, each in known.items() if key not in memory.waived)[-MOST_STANDING:]


def _meaning(requirement: Requirement) -> Requirement:
    return replace(requirement, source="", line=0, quote="")


def _joined(old: Sequence[PlacedBan], new: Sequence[PlacedBan]) -> list[PlacedBan]:
    by_meaning = {(replace(placed.ban, line=0), placed.folder): placed for placed in (*old, *new)}
    return list(by_meaning.values())[:MOST_STANDING]


def _tell_once(case: Case, problems: Sequence[str]) -> None:
    told, hashes = case.session.told, [digest(problem) for problem in problems]
    fresh = [problem for problem, key in zip(problems, hashes, strict=True) if key not in told.unread]
    more = [f"`foremand config` names {len(fresh) - MOST_TOLD} more such files."] * (len(fresh) > MOST_TOLD)
    if case.session.parent is None:
        case.notices.extend(f"foreman: {line}" for line in (*fresh[:MOST_TOLD], *more))
    told.unread = tuple(hashes)[:MOST_STANDING]
