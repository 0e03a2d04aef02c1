"""What the guard keeps from one event to the next."""

from collections.abc import Iterable

from foreman_daemon.core.case import NOT_GATHERED, Case, Unknown
from foreman_daemon.core.events import Author, Ending, Finish, Prompt, ToolResult
from foreman_daemon.core.guard import GuardMemory
from foreman_daemon.core.ownership import Snapshot
from foreman_daemon.core.stakes import SavedPatch, Write
from foreman_daemon.core.state import without_entry
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.judge.guard.effects.creations import created_names
from foreman_daemon.judge.guard.effects.unread import env_files_read
from foreman_daemon.judge.guard.facts import SNAPSHOT
from foreman_daemon.judge.readers.disposable import is_scratch
from foreman_daemon.judge.readers.git.calls import GitCall, committed_nothing, pushed_refs, read_git, teed_diff
from foreman_daemon.judge.readers.git.hooks import hook_results
from foreman_daemon.judge.readers.git.merges import merged_by
from foreman_daemon.judge.readers.language.choices import holds_back
from foreman_daemon.judge.readers.language.replies import LONGEST_REPLY, agreement_to, takes_nothing_back

MESSAGE_LIMIT = 1600
MOST_NAMES = 30
MOST_FILES = 10
MOST_PATCHES = 3
NAME_LIMIT = 80


def remember(case: Case) -> None:
    memory = case.session.guard
    if case.new_job:
        memory.merged, memory.tags = (), ()
    if case.new_job or isinstance(case.event, Prompt):
        _note_snapshot(case, case.fact(SNAPSHOT))
    if isinstance(case.event, ToolResult) and not case.event.failed and (read := env_files_read(case)):
        memory.env_files = tuple(_latest(memory.env_files, read, MOST_FILES))
    if whole := [digest(effect.path) for effect in case.effects if isinstance(effect, Write) and effect.whole]:
        memory.composed = tuple(_latest(memory.composed, whole, MOST_FILES))
    match case.event:
        case Finish(message=message) if not case.subagent:
            memory.message = excerpt(message, MESSAGE_LIMIT)
        case Prompt(author=Author.USER) as prompt:
            memory.asked_at = memory.prompt_at
            _hear(memory, prompt)
        case ToolResult() as result if case.script and not case.script.read_only and result.ending is Ending.RAN:
            if hooks := hook_results(case.script, result):
                hooks = dict.fromkeys(memory.refused_by_hooks, True) | hooks
                memory.refused_by_hooks = tuple(str(verb) for verb, refused in hooks.items() if refused)
            for command in case.script.commands[:200]:
                if not result.failed and (merged := merged_by(command, result.output[-4000:])):
                    memory.merged = tuple(
                        _latest(memory.merged, (excerpt(name, NAME_LIMIT) for name in merged), MOST_FILES)
                    )
                if git := read_git(command) or teed_diff(command):
                    _note_git(memory, git, result)
                    _note_patch(case, git)
                elif not result.failed and "already exists" not in result.output[-2000:].lower():
                    _note_created(memory, *created_names(command))


def _note_snapshot(case: Case, snapshot: Snapshot | Unknown) -> None:
    memory = case.session.guard
    if isinstance(snapshot, Unknown):
        memory.surveyed = snapshot is NOT_GATHERED
        return
    memory.prompt_at, memory.head, memory.surveyed = snapshot.at, snapshot.head, not snapshot.problem
    if case.new_job and case.session.job.started_at == case.now:
        case.session.job.baseline, case.session.job.log_size = snapshot.baseline, snapshot.log_size
        case.session.job.head = None if snapshot.versions is None else snapshot.head
    if snapshot.problem:
        case.detail.notes.append(excerpt(f"The uncommitted work at this prompt is unknown: {snapshot.problem}", 400))


def _hear(memory: GuardMemory, prompt: Prompt) -> None:
    """A yes counts for the turn that it begins."""
    reply = excerpt(prompt.text.strip(), LONGEST_REPLY + 1)
    if memory.message and (agreement := agreement_to(memory.message, reply)):
        memory.agreement = agreement
    elif prompt.amends and memory.agreement and takes_nothing_back(reply):
        memory.agreement.reply = excerpt(f"{memory.agreement.reply}\n{reply}", MESSAGE_LIMIT)
    else:
        memory.agreement = None
    if not prompt.amends or (memory.answers and holds_back(reply)):
        memory.answers = ()
    memory.message = ""
    if not prompt.amends:  # The user may have committed or stashed since.
        memory.stashes, memory.commits = tuple(stash for stash in memory.stashes if stash.holds), 0


def _note_git(memory: GuardMemory, git: GitCall, result: ToolResult) -> None:
    if git.verb == "push":
        _note_push(memory, result.output[-4000:])
    memory.rewrote |= git.amends or git.verb in ("rebase", "reset")
    if result.failed:
        return
    if git.commits:
        memory.commits += not git.amends and not committed_nothing(result.output[-2000:])
    elif git.moves_head:
        memory.commits = 0
    if git.verb in ("pull", "merge") or (
        git.verb == "rebase" and any(name in " ".join(git.operands) for name in memory.rejected)
    ):
        memory.rejected = {}
    if git.new_tag:
        memory.tags = tuple(_latest(memory.tags, [excerpt(git.new_tag, NAME_LIMIT)], MOST_FILES))
    if git.new_branch and git.options.has("-b -c --create") and not git.operands:
        _note_created(memory, git.new_branch)


def _note_patch(case: Case, git: GitCall) -> None:
    """One among the temporary files will not be there when the user wants it."""
    memory, path = case.session.guard, git.patch_file
    if path and case.place.root and not is_scratch(path, case.place, case.variables):
        patch = SavedPatch(excerpt(path, 300), case.place.root, has_staged="HEAD" in git.operands)
        memory.patches = (*(each for each in memory.patches if each.path != patch.path), patch)[-MOST_PATCHES:]


def _note_push(memory: GuardMemory, output: str) -> None:
    for branch, outcome in pushed_refs(output):
        name = excerpt(branch, NAME_LIMIT)
        memory.rejected = without_entry(memory.rejected, name)
        if outcome in ("behind", "unseen") and len(memory.rejected) < MOST_NAMES:
            memory.rejected = {**memory.rejected, name: "behind" if outcome == "behind" else "unseen"}
        elif outcome == "created":
            _note_created(memory, branch)


def _note_created(memory: GuardMemory, *names: str) -> None:
    made = (excerpt(name.lower(), NAME_LIMIT) for name in names[:MOST_NAMES])
    memory.created = tuple(_latest(memory.created, made, MOST_NAMES))


def _latest(old: Iterable[str], new: Iterable[str], most: int) -> list[str]:
    return list(dict.fromkeys([*old, *new]))[-most:]
