"""Keeps track of when the code last changed, and of old code put in its place for a while."""

from collections.abc import Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.events import FileChange
from foreman_daemon.core.ledger import Changed
from foreman_daemon.core.script import Command, Word, within
from foreman_daemon.core.stakes import Owner
from foreman_daemon.core.state import with_entry, without_entry
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.finish.memory import old_code
from foreman_daemon.judge.finish.memory.failures import forget_file
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.calls import call_key
from foreman_daemon.judge.readers.code import edits
from foreman_daemon.judge.readers.code.cosmetic import is_cosmetic
from foreman_daemon.judge.readers.git.calls import GitCall, read_git, stashed_nothing

MOST_FILES = 30
MOST_HARMLESS = 6


def note_edit(case: Case, change: FileChange) -> None:
    path = paths.shown(change.path, case.place)
    if change.deleted:
        _removed(case, path)
    elif change.replacements and edits.keeps_the_meaning(change.replacements):
        _harmless(case)
    else:
        _wrote(case, path, change.content, change.replacements)


def note_command(case: Case, command: Command, output: str) -> None:
    """What a command that is no test run did to the files."""
    if edits.only_formats(command):
        _harmless(case)
    elif git := read_git(command):
        _note_git(case, git, output)
    elif command.program == "rm":
        _remove_all(case, command, command.argv[1:])
    elif command.program == "patch":
        _patched(case)
    else:
        written = [paths.shown(path, case.place) for path in command.writes[:MOST_FILES]]
        if command.program in ("cp", "mv") and any(map(paths.is_code, written)) and _bring_back(case):
            return
        whole = any(not redirect.appends for redirect in command.redirects) or command.program == "tee"
        replacements = edits.substitutions(command) if command.program == "sed" else ()
        for path in written:
            _wrote(case, path, (command.stdin or "") if whole else None, replacements)


def note_rewrites(case: Case, command: Command, files: Sequence[str]) -> None:
    for file in files:
        _wrote(case, paths.shown(command.path(file) or file, case.place), None)


def note_diff(case: Case, changes: Changes) -> None:
    """Correct what the calls suggested by what the working tree shows."""
    ledger, job = case.session.ledger, case.session.job
    if changes.complete:
        differing = {change.path for change in changes.files}
        for path in ledger.results.changed_after(job.started_at):
            if path in ledger.written and path not in differing and not path.startswith("/"):
                ledger.results.changed = without_entry(
                    ledger.results.changed, path
                )  # Thrown away since, or ignored by git.
    own = [change for change in changes.files if change.owner is Owner.SESSION]
    ledger.edited |= any(not paths.is_test(change.path) and not paths.is_scratch(change.path) for change in own)
    for change in sorted(own, key=lambda change: change.changed_at):
        if not (paths.is_code(change.path) or change.submodule):
            continue
        known = ledger.results.changed.get(change.path)
        # A deleted file has only its folder's time, which any later file in that folder renews.
        if change.status == "deleted" or any(start <= change.changed_at <= end for start, end in ledger.harmless):
            _keep(case, change.path, known or Changed(0, job.started_at))
        elif known is None or change.changed_at > known.at:
            _keep(case, change.path, Changed(0, change.changed_at, _earlier(case, change.path)))


def forget_cosmetic(case: Case, changes: Changes) -> None:
    """A new version number, a comment or a docstring makes no run stale."""
    results, began = case.session.ledger.results, case.session.job.started_at
    untested = results.changed_after(max(began, results.checked.at if results.checked else 0))
    for change in (change for change in changes.files if change.path in untested):
        before = results.changed[change.path].before
        if before >= began or not is_cosmetic(change):
            return  # The run is stale whatever the other files hold.
        if before:
            results.changed = {**results.changed, change.path: Changed(0, before)}
        else:
            results.changed = without_entry(results.changed, change.path)


def _wrote(case: Case, path: str, whole_text: str | None, replacements: edits.Replacements = ()) -> None:
    ledger = case.session.ledger
    if whole_text is not None and (paths.is_source(path) or whole_text.startswith("#!")):
        edited = tuple(excerpt(file, 200) for file in edits.edited_by(whole_text))
        ledger.written = with_entry(ledger.written, excerpt(path, 300), edited, MOST_FILES)
        if ledger.written.get(path) and "/" not in path:
            return  # A script that is there to edit other files.
    is_subject = not paths.is_test(path) and not paths.is_scratch(path)
    ledger.edited |= is_subject and not path.endswith((".log", ".out"))
    if not paths.is_code(path):
        return
    if not (replacements and is_subject):
        ledger.undo = None
    elif old_code.undoes_last_edit(ledger, path, replacements):
        _harmless(case)
        return
    _changed(case, path)
    if is_subject:
        ledger.results.touched = True
        ledger.set_aside = None  # The agent builds on what is there now.


def _changed(case: Case, path: str) -> None:
    ledger, step = case.session.ledger, case.session.step
    _keep(case, path, Changed(step, case.now, _earlier(case, path)))
    ledger.changing_call_at = max(ledger.changing_call_at, ledger.begun.get(call_key(case), 0))
    if (run := ledger.results.checked) and run.at == case.now:
        run.at = ledger.call_at  # It ran earlier in this same call.


def _earlier(case: Case, path: str) -> float:
    results = case.session.ledger.results
    known = results.changed.get(path, Changed(0, 0))
    settled = max(case.session.job.started_at, results.checked.at if results.checked else 0)
    return known.at if known.at <= settled else known.before


def _remove_all(case: Case, command: Command, arguments: Sequence[Word]) -> None:
    for word in arguments[:MOST_FILES]:
        if not word.startswith("-") and not word.pattern and (path := command.path(word)):
            _removed(case, paths.shown(path, case.place))


def _removed(case: Case, path: str) -> None:
    ledger = case.session.ledger
    forget_file(ledger, path)
    own = [file for file in ledger.written if within(file, path)]
    ledger.results.changed = without_entry(ledger.results.changed, *own)
    if not own and paths.is_code(path) and not paths.is_test(path) and "/" in path:
        _wrote(case, path, None)


def _note_git(case: Case, git: GitCall, output: str) -> None:
    stash, _ = git.stash
    if stash in ("pop", "apply"):
        _bring_back(case)
        _harmless(case)
    elif (stash == "push" and not stashed_nothing(output)) or git.resets_hard or git.reverses_patch:
        old_code.set_aside(case, ".")
    elif git.verb in ("checkout", "restore", "switch") and not (git.new_branch or git.options.has("--staged")):
        _note_checkout(case, git.command, git.operands)
    elif git.brings_changes:
        _patched(case)
    elif git.verb == "rm":
        _remove_all(case, git.command, git.operands)
    elif git.commits:
        _harmless(case)  # Its hooks may format files.


def _note_checkout(case: Case, command: Command, operands: Sequence[str]) -> None:
    files = [paths.shown(command.path(word) or word, case.place) for word in operands[:MOST_FILES]]
    changed = case.session.ledger.results.changed
    files = [file for file in files if file == "." or paths.is_code(file) or any(within(one, file) for one in changed)]
    if not files and operands and not _bring_back(case) and edits.names_an_old_commit(operands[0]):
        old_code.set_aside(case, ".")
    for file in files:
        if not paths.is_test(file + "/" * (not paths.is_source(file))):
            old_code.set_aside(case, file)
        elif file in changed:
            results = case.session.ledger.results
            results.changed = without_entry(results.changed, file)
            forget_file(case.session.ledger, file, keep_old=True)


def _bring_back(case: Case) -> bool:
    if back := old_code.bring_back(case.session.ledger):
        _harmless(case)
    return back


def _patched(case: Case) -> None:
    ledger = case.session.ledger
    if not _bring_back(case):
        ledger.results.touched = ledger.edited = True


def _harmless(case: Case) -> None:
    ledger = case.session.ledger
    ledger.harmless = (*ledger.harmless, (ledger.call_at, case.now))[-MOST_HARMLESS:]


def _keep(case: Case, path: str, change: Changed) -> None:
    results = case.session.ledger.results
    results.changed = with_entry(results.changed, excerpt(path, 300), change, MOST_FILES)
