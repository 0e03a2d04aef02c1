"""Follows what calls do to files. That dates each edit, and stands in for the content where there is no tree."""

from collections.abc import Sequence

from foreman_daemon.core.case import Case
from foreman_daemon.core.events import FileChange
from foreman_daemon.core.evidence import EVERY_FILE
from foreman_daemon.core.ledger import SeenEdit
from foreman_daemon.core.script import Command, Word, absolute, within
from foreman_daemon.core.state import with_entry
from foreman_daemon.core.text import digest, excerpt
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.calls import call_key
from foreman_daemon.judge.readers.code import edits
from foreman_daemon.judge.readers.git.calls import GitCall, read_git, stashed_nothing

MOST_FILES = 30
OLD_CODE = "old"  # The token of the whole tree while git has put earlier code there.


def note_edit(case: Case, change: FileChange) -> None:
    path = absolute(case.place.cwd, change.path)
    if change.deleted:
        _removed(case, path)
    else:
        _wrote(case, path, change.content, change.replacements, by_hand=True)


def note_command(case: Case, command: Command, output: str) -> None:
    """What a command that is no test run did to the files."""
    if edits.only_formats(command):
        case.session.ledger.retouched_at = case.now
    elif git := read_git(command):
        _note_git(case, git, output)
    elif command.program == "rm":
        _remove_all(case, command, command.argv[1:])
    elif command.program == "patch":
        _brought_in(case)
    elif not (command.program in ("cp", "mv") and any(map(paths.is_source, command.writes)) and _bring_back(case)):
        whole = any(not redirect.appends for redirect in command.redirects) or command.program == "tee"
        replacements = edits.substitutions(command) if command.program == "sed" else ()
        for path in command.writes[:MOST_FILES]:
            _wrote(case, path, (command.stdin or "") if whole else None, replacements)


def note_rewrites(case: Case, command: Command, files: Sequence[str]) -> None:
    for file in files:
        _wrote(case, command.path(file) or absolute(case.place.cwd, file), None)


def tokens_of(case: Case) -> dict[str, str]:
    return {path: edit.token for path, edit in case.session.ledger.edits.items()}


def _wrote(
    case: Case, path: str, whole_text: str | None, replacements: edits.Replacements = (), by_hand: bool = False
) -> None:
    ledger, name = case.session.ledger, paths.shown(path, case.place)
    if whole_text is not None and (paths.is_source(name) or whole_text.startswith("#!")):
        edited = tuple(excerpt(file, 200) for file in edits.edited_by(whole_text))
        ledger.written = with_entry(ledger.written, excerpt(name, 300), edited, MOST_FILES)
        if edited and "/" not in name:
            return  # A script that is there to edit other files.
    if not paths.is_code(name) or (replacements and edits.keeps_the_meaning(replacements)):
        ledger.retouched_at = case.now
        ledger.edited |= not (paths.is_scratch(name) or paths.is_test(name) or name.endswith((".log", ".out")))
        return
    token = ledger.edits.get(path, SeenEdit()).token
    _set(case, path, edits.token_after(token, whole_text, replacements, str(case.now)))
    is_counted = by_hand and replacements and ledger.small_edits >= 0
    ledger.small_edits = ledger.small_edits + edits.lines_changed(replacements) if is_counted else -1
    if not paths.is_test(name):
        ledger.edited, ledger.shelved = True, None  # The agent builds on what is there now.


def _set(case: Case, path: str, token: str) -> None:
    ledger, path = case.session.ledger, excerpt(path, 300)
    began = ledger.begun.get(call_key(case), ledger.call_at)
    edit = ledger.edits.get(path, SeenEdit())._replace(token=token, step=case.session.step, began=began, at=case.now)
    ledger.edits = with_entry(ledger.edits, path, edit, MOST_FILES)


def _remove_all(case: Case, command: Command, arguments: Sequence[Word]) -> None:
    for word in arguments[:MOST_FILES]:
        if not word.startswith("-") and not word.pattern and (path := command.path(word)):
            _removed(case, path)


def _removed(case: Case, path: str) -> None:
    """A file that the agent wrote itself is taken to have been new."""
    ledger, name = case.session.ledger, paths.shown(path, case.place)
    own = [file for file in ledger.edits if within(file, path) and paths.shown(file, case.place) in ledger.written]
    for file in own:
        _set(case, file, "")
    if not own and paths.is_code(name) and "/" in name:
        _wrote(case, path, None)


def _note_git(case: Case, git: GitCall, output: str) -> None:
    ledger, (stash, _) = case.session.ledger, git.stash
    if stash in ("pop", "apply"):
        _bring_back(case)
    elif (stash == "push" and not stashed_nothing(output)) or git.resets_hard or git.reverses_patch:
        _set_aside(case, [EVERY_FILE])
    elif git.verb in ("checkout", "restore", "switch") and not (git.new_branch or git.options.has("--staged")):
        named = [git.command.path(word) or word for word in git.operands[:MOST_FILES]]
        files = [path for path in named if paths.is_source(path) or any(within(each, path) for each in ledger.edits)]
        if files:
            _set_aside(case, files)
        elif git.operands and not _bring_back(case):
            _set_aside(case, [EVERY_FILE]) if edits.names_an_old_commit(git.operands[0]) else _brought_in(case)
    elif git.brings_changes or git.verb in ("pull", "rebase"):
        _brought_in(case)
    elif git.verb == "rm":
        _remove_all(case, git.command, git.operands)
    elif git.commits:
        ledger.edits = {path: edit._replace(committed=edit.token) for path, edit in ledger.edits.items()}


def _set_aside(case: Case, places: Sequence[str]) -> None:
    """Git puts the committed code in the place of the agent's: in some files and folders, or everywhere."""
    ledger, everywhere = case.session.ledger, EVERY_FILE in places
    ledger.shelved, ledger.small_edits = ledger.shelved or tokens_of(case), -1
    for path, edit in ledger.edits.items():
        if edit.token != edit.committed and (everywhere or any(within(path, place) for place in places)):
            _set(case, path, edit.committed)
    if everywhere:
        _set(case, EVERY_FILE, OLD_CODE)


def _bring_back(case: Case) -> bool:
    ledger = case.session.ledger
    if (shelved := ledger.shelved) is None:
        return False
    returned = {EVERY_FILE: "", **shelved}
    ledger.edits = {path: edit._replace(token=returned.get(path, edit.token)) for path, edit in ledger.edits.items()}
    ledger.shelved = None
    return True


def _brought_in(case: Case) -> None:
    """From a patch or from other commits, into files that the call does not name."""
    if not _bring_back(case):
        _set(case, EVERY_FILE, digest(str(case.now))[:8])
