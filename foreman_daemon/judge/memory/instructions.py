"""Keeps the bans of the job, and what has been allowed in spite of them."""

from foreman_daemon.core.bans import PROMPT_SOURCE
from foreman_daemon.core.case import Case
from foreman_daemon.core.events import Prompt, ToolCall, ToolResult
from foreman_daemon.core.instructions import Instructions, PlacedBan
from foreman_daemon.core.stakes import Stakes
from foreman_daemon.core.text import digest, excerpt, listing
from foreman_daemon.core.verdict import Verdict
from foreman_daemon.judge.facts import INSTRUCTIONS, PROMPT, STAKES
from foreman_daemon.judge.readers.banned import bans_on_path, has_bans_on_paths, is_by_hand
from foreman_daemon.judge.readers.language.replies import takes_nothing_back

MOST_OF_PROMPT = 20
MOST_AGREEMENTS = 3
MOST_PATHS = 100
MOST_SPANS = 20
TICK = 0.02  # A file's time may lag the clock by this much.


def path_hash(path: str) -> str:
    return digest(path)[:8]


def remember(case: Case) -> None:
    session = case.session
    if case.new_job:
        session.instructions = Instructions()
    memory, agreement = session.instructions, session.guard.agreement
    if case.new_job or isinstance(case.event, Prompt):
        _note_bans(case)
    if isinstance(case.event, Prompt) and memory.agreements and not takes_nothing_back(case.event.text):
        memory.agreements, memory.let_through = [], []
    if memory.bans and agreement and agreement not in memory.agreements:
        memory.agreements = [*memory.agreements, agreement.model_copy()][-MOST_AGREEMENTS:]
    ran = case.script.commands[:200] if case.script and isinstance(case.event, ToolResult) else ()
    if ran and has_bans_on_paths(case) and any(is_by_hand(case, command) for command in ran):
        memory.by_hand = [*memory.by_hand, (session.ledger.call_at - TICK, case.now)][-MOST_SPANS:]


def settle(case: Case, verdict: Verdict) -> None:
    if isinstance(case.event, ToolCall) and not verdict.action.refuses and has_bans_on_paths(case):
        memory, reached = case.session.instructions, (case.known(STAKES) or Stakes()).reached[:MOST_PATHS]
        banned = (path_hash(reach.path) for reach in reached if bans_on_path(case, reach.path))
        memory.let_through = list(dict.fromkeys([*memory.let_through, *banned]))[-MOST_PATHS:]


def _note_bans(case: Case) -> None:
    memory, prompt, found = case.session.instructions, case.known(PROMPT), case.known(INSTRUCTIONS)
    standing = found.bans if found else [placed for placed in memory.bans if placed.ban.source != PROMPT_SOURCE]
    memory.bans = [*map(PlacedBan, prompt.bans[:MOST_OF_PROMPT] if prompt else ()), *standing]
    if found and found.unread:
        case.detail.notes.append(excerpt(f"Too long to read for bans: {listing(found.unread)}.", 400))
