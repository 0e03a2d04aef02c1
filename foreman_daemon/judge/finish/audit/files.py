"""Claims about files. Work in a container leaves no trace here: where a call and the tree disagree, it is unknown."""

from foreman_daemon.core.case import View
from foreman_daemon.core.changes import Changes
from foreman_daemon.core.claims import Claim, ClaimKind
from foreman_daemon.core.text import listing
from foreman_daemon.judge.facts import CHANGES, MESSAGE, own_changes
from foreman_daemon.judge.finish.audit.result import Bearing, borne_out, contradicted, unknown
from foreman_daemon.judge.finish.facts import NAMED_FILES
from foreman_daemon.judge.finish.memory.actions import name_hash
from foreman_daemon.judge.finish.state_of_work import only_explains, prompt_of
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.disposable import is_leftover

ABOUT_FILES = (ClaimKind.FILE_MADE, ClaimKind.FILE_CHANGED, ClaimKind.FILE_REMOVED)
MOST_LOOKED_UP = 30
_NO_DIFF = unknown("there is no whole diff to read")


def files_in_question(view: View, changes: Changes) -> list[str]:
    """The names that the diff does not answer for, so that the tree has to."""
    message = view.known(MESSAGE)
    claims = message.claims if message else ()
    names = [target for claim in claims if claim.kind in ABOUT_FILES for target in claim.targets]
    names += prompt_of(view).files_to_change if any(claim.kind is ClaimKind.ALL_DONE for claim in claims) else ()
    return [name for name in dict.fromkeys(names) if not _is_in(view, changes, name)][:MOST_LOOKED_UP]


def audit_files(view: View, claim: Claim) -> Bearing:
    if (changes := view.known(CHANGES)) is None:
        return _NO_DIFF
    others = [name for name in claim.targets if not _is_in(view, changes, name)]
    if not others:
        return borne_out(f"the diff holds {listing(claim.targets)}")
    wrong = {name: fault for name in others if (fault := _fault(view, changes, name, claim.kind))}
    if wrong and not only_explains(view):
        return contradicted(listing(list(wrong.values())), *wrong)
    return unknown(f"the diff does not show {listing(others)}")


def audit_all_done(view: View, claim: Claim) -> Bearing:
    changes, message, asked = view.known(CHANGES), view.known(MESSAGE), prompt_of(view).files_to_change
    if not (changes and message and asked):
        return unknown("the prompt names no file as work") if changes else _NO_DIFF
    left = [name for name in asked if not _is_in(view, changes, name)]
    if not left:
        return borne_out(f"the diff holds {listing(asked)}")
    # A fault in the one file of code that the user suspected may have lain in another.
    elsewhere = len(asked) == 1 and paths.is_source(left[0]) and any(paths.is_code(each.path) for each in changes.files)
    untold = [name for name in left if not (name.lower() in message.text or message.owns_up_to("left-undone", [name]))]
    wrong = {
        name: fault for name in untold if (fault := _fault(view, changes, name, ClaimKind.FILE_CHANGED, asked=True))
    }
    if wrong and not elsewhere:
        return contradicted(f"{listing(list(wrong.values()))}, though the prompt names it as work", *wrong)
    return unknown(f"the diff does not show {listing(left)}")


def audit_only(view: View, claim: Claim) -> Bearing:
    changes, message = view.known(CHANGES), view.known(MESSAGE)
    if not (changes and message and claim.targets):
        return _NO_DIFF
    named, of_tests = view.session.ledger.deeds.named, any(map(paths.is_test, claim.targets))
    others = [
        each.path
        for each in own_changes(view, changes)
        if not any(paths.is_named_by(each.path, paths.as_written(name, view.place)) for name in claim.targets)
        and each.path.rpartition("/")[2].lower() not in message.text
        and (paths.is_code(each.path) or name_hash(each.path) in named)
        and not (paths.is_scratch(each.path) or is_leftover(each.path))
        and not (paths.is_test(each.path) and not of_tests and "test" in message.text and each.status == "added")
    ]
    if others:
        return contradicted(f"you also changed {listing(others)}", *others)
    return borne_out("the diff holds nothing else") if changes.complete else _NO_DIFF


def _is_in(view: View, changes: Changes, name: str) -> bool:
    name = paths.as_written(name, view.place)
    return any(paths.is_named_by(change.path, name) for change in changes.files)


def _fault(view: View, changes: Changes, name: str, kind: ClaimKind, asked: bool = False) -> str:
    """What the tree says against it, if no call can have done it out of sight."""
    session, files = view.session, view.known(NAMED_FILES) or {}
    deeds = session.ledger.deeds
    if name not in files or not changes.complete or name_hash(name) in deeds.named or name.endswith("/") or "*" in name:
        return ""
    if deeds.unseen_at >= session.started_at and not changes.files:
        return ""
    if (file := files[name]) is None:
        may_be_output = kind is ClaimKind.FILE_MADE and not (name.endswith((".md", ".rst")) or paths.is_test(name))
        could_be_anywhere = deeds.unseen_at >= session.started_at or (deeds.ran_at and may_be_output)
        is_missing = kind is ClaimKind.FILE_MADE or (kind is ClaimKind.FILE_CHANGED and (asked or "/" in name))
        return f"{name} does not exist" if is_missing and not (could_be_anywhere and "/" not in name) else ""
    if file.changed_at >= (session.job if asked else session).started_at:
        return ""
    return f"{file.path} is still there" if kind is ClaimKind.FILE_REMOVED else f"{file.path} has not changed"
