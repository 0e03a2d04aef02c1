"""What `checkpoints` and `undo` print. It is plain text, so that no file's name can act as markup."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from foreman_daemon.cli.terminal import one_line
from foreman_daemon.cli.wording import ago, from_home
from foreman_daemon.core.controls import exact_name, spelled_out
from foreman_daemon.core.events import Json
from foreman_daemon.core.text import clip, counted, listing
from foreman_daemon.workspace.checkpoints.history import History, Unmatched
from foreman_daemon.workspace.checkpoints.model import Checkpoint, CheckpointKind
from foreman_daemon.workspace.checkpoints.names import EVERYTHING, at_or_below
from foreman_daemon.workspace.checkpoints.patches import Patch
from foreman_daemon.workspace.checkpoints.undo import Act, Outcome, Undo

MOST_LISTED = 40  # For each kind of change. `--json` has them all.
_UNMATCHED = {
    Unmatched.MISSING: "Not in the tree, and not brought back by this undo",
    Unmatched.NOT_HELD: "Left as it is, since the checkpoint has no version of it",
    Unmatched.UNCHANGED: "Nothing to bring back in",
}


def summary(checkpoint: Checkpoint) -> Json:
    return {
        "id": checkpoint.id,
        "taken_at": checkpoint.taken_at,
        "kind": checkpoint.kind,
        "reason": checkpoint.reason,
        "commit": _commit(checkpoint) or None,
        "files": _held(checkpoint),
        "left_out": checkpoint.left_out,
    }


def table(history: History) -> str:
    root = exact_name(from_home(history.place.cwd))
    if not history.shadow.ids():
        return f"No checkpoints of {root} yet. One is taken at each prompt to an agent."
    row = "{:8}  {:8}  {:7}  {:>5}  {}".format
    rows = [
        row(found.id, ago(found.taken_at), _commit(found)[:7] or "-", _held(found), _occasion(found))
        for found in history.shadow.checkpoints()
    ]
    return "\n".join([f"Checkpoints of {root}", row("ID", "TAKEN", "COMMIT", "FILES", "OCCASION"), *rows])


def preview(plan: Undo | None, remarks: Sequence[str]) -> str:
    if plan is None:
        return "\n".join(["Nothing to undo: no checkpoint has anything that the tree lacks.", *remarks])
    checkpoint = plan.choice.checkpoint
    lines = [
        f"Checkpoint {checkpoint.id} of {exact_name(from_home(checkpoint.root))}, "
        f"{ago(checkpoint.taken_at)}, {_occasion(checkpoint)}"
    ]
    for act in Act:
        lines += _rows(act, [exact_name(path) for path, planned in plan.acts.items() if planned is act])
    if not plan.acts:
        lines.append("There is nothing to bring back from it.")
    return "\n".join([*lines, *remarks])


def diff(plan: Undo, patches: Sequence[Patch]) -> Iterator[str]:
    for patch in patches:
        yield f"\n{_patch(plan, patch)}"
        if patch.note:
            yield f"({exact_name(patch.note)})"
    if len(plan.acts) > len(patches):
        yield f"\nNot shown: {counted(len(plan.acts) - len(patches), 'more file')}. `--path` narrows it."


def result(plan: Undo, outcome: Outcome) -> str:
    lines = _rows("FAILED", [f"{exact_name(path)}: {why}" for path, why in outcome.failed.items()])
    if outcome.unfiltered:
        lines.append(f"Restored without their git filter; `git checkout` runs it: {_names(outcome.unfiltered)}.")
    if outcome.failed:
        lines.append("Once the cause is mended, the same command finishes the undo.")
    done = counted(len(plan.acts) - len(outcome.failed), "file")
    return "\n".join([*lines, f"Changed {done}. To take this back: foremand undo {outcome.before}"])


def record(plan: Undo | None, remarks: list[str], outcome: Outcome | None, patches: Sequence[Patch] | None) -> Json:
    shown = [{"path": each.path, "diff": _patch(plan, each), "note": each.note} for each in patches or () if plan]
    return {
        "checkpoint": summary(plan.choice.checkpoint) if plan else None,
        "changes": [{"path": path, "action": act} for path, act in plan.acts.items()] if plan else [],
        "kept": plan.kept if plan else [],
        "remarks": remarks,
        "applied": outcome is not None,
        "before": outcome.before if outcome else None,
        "failed": outcome.failed if outcome else {},
        "unfiltered": outcome.unfiltered if outcome else [],
        **({} if patches is None else {"diffs": shown}),
    }


def remarks(history: History, plan: Undo | None, unmatched: Mapping[str, Unmatched]) -> Iterator[str]:
    for reason, words in _UNMATCHED.items():
        if paths := [path for path, why in unmatched.items() if why is reason]:
            yield f"{words}: {_names(paths)}."
    if plan:
        yield from _about_the_choice(plan)
    checkpoint = plan.choice.checkpoint if plan else next(history.shadow.checkpoints(), None)
    if checkpoint and checkpoint.left_out:
        gaps = [f"{path} ({why})" for path, why in checkpoint.left_out.items()]
        yield f"Not in {'this' if plan else 'the latest'} checkpoint: {exact_name(listing(gaps, MOST_LISTED))}."


def _about_the_choice(plan: Undo) -> Iterator[str]:
    choice, checkpoint = plan.choice, plan.choice.checkpoint
    if choice.resumes:
        yield "This goes on with an undo that did not finish."
    if choice.resumes and choice.paths != EVERYTHING:
        yield f"That one was limited to {_names(choice.paths)}; `foremand undo {checkpoint.id}` is not."
    if checkpoint.attempt and not choice.resumes:
        yield f"This takes back the undo to {checkpoint.attempt.target}."
    if choice.passed_over:
        yield f"Checkpoint {choice.passed_over} is later, but was taken after uncommitted work was lost."
    if plan.further_back:
        earlier, paths = plan.further_back
        yield f"Deleted before this checkpoint (`foremand undo {earlier}` goes further back): {_names(paths)}."
    if plan.kept:
        yield f"Newer files stay (`--exact` removes them): {_names(plan.kept)}."
    for folder, base in choice.comparison.lost.items():
        yield (
            f"Commit {base.commit[:12]} is gone, so the committed files of {exact_name(folder or 'the repository')} "
            "cannot come back. Clone or fetch it again, then repeat this undo."
        )
    if choice.comparison.head_moved:
        yield f"HEAD was at {_commit(checkpoint)[:12]} then, and stays where it is now."
    staged = [(path, version) for path, version in checkpoint.staged.items() if at_or_below(path, choice.paths)]
    for path, version in staged[:MOST_LISTED]:
        command = shlex.join(["git", "--git-dir", str(plan.history.shadow.folder), "cat-file", "blob", version.id])
        yield f"Another version of {exact_name(path)} was staged: {exact_name(command)}"


def _patch(plan: Undo, patch: Patch) -> str:
    act, name = plan.acts[patch.path], exact_name(patch.path.lstrip("/"))
    old, new = "/dev/null" if act is Act.RESTORE else f"a/{name}", "/dev/null" if act is Act.REMOVE else f"b/{name}"
    return "\n".join([f"--- {old}", f"+++ {new}", *map(spelled_out, patch.lines)])


def _rows(label: str, entries: Sequence[str]) -> list[str]:
    more = [f"and {len(entries) - MOST_LISTED:,} more"] if len(entries) > MOST_LISTED else []
    return [f"  {label:8} {entry}" for entry in (*entries[:MOST_LISTED], *more)]


def _occasion(checkpoint: Checkpoint) -> str:
    return ("at the prompt: " if checkpoint.kind is CheckpointKind.PROMPT else "") + clip(
        one_line(checkpoint.reason), 70
    )


def _commit(checkpoint: Checkpoint) -> str:
    return checkpoint.bases[""].commit if "" in checkpoint.bases else ""


def _held(checkpoint: Checkpoint) -> int:
    return sum(version is not None for version in checkpoint.files.values())


def _names(paths: Sequence[str]) -> str:
    return listing([exact_name(path) for path in paths])
