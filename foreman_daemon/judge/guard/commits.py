"""What a call stages and commits, and the secrets that it writes, read from the call alone."""

import re
from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.events import ToolCall
from foreman_daemon.core.paths import matches_pattern
from foreman_daemon.core.redaction.credentials import find_credentials
from foreman_daemon.core.script import within
from foreman_daemon.core.secret_files import suggests_secrets
from foreman_daemon.core.staged_files import StagedFile, Staging, StagingStep, WrittenSecret
from foreman_daemon.core.stakes import Copy, Write
from foreman_daemon.judge.guard.effects.git import folder_of, taken_by, work_of
from foreman_daemon.judge.guard.effects.targets import selections
from foreman_daemon.judge.readers.git.calls import GitCall, read_git

MOST_STEPS = MOST_SECRETS = 50
_COMMIT = ("commit", "提交", "コミット", "커밋", "коммит")  # Other languages borrow the English word.


def staging_steps(view: View) -> tuple[StagingStep, ...]:
    """Empty for a call that only adds, unless it forces or a commit was asked for: an add costs no run of git."""
    if not (isinstance(view.event, ToolCall) and view.script) or view.script.read_only:
        return ()
    calls = (git for git in map(read_git, view.script.commands) if git and folder_of(git) and not git.rehearses)
    steps = tuple(step for git in calls if (step := _step(git)))[:MOST_STEPS]
    if any(step.does == "commit" or step.forced for step in steps):
        return steps
    adds = any(step.does == "add" for step in steps)
    return steps if adds and any(word in view.session.job.text.lower() for word in _COMMIT) else ()


def _step(git: GitCall) -> StagingStep | None:
    options, (stash, stashed) = git.options, git.stash
    if git.verb in ("add", "stage", "commit") and not options.has("-p --patch -i --interactive -N --intent-to-add"):
        if git.verb != "commit" and not (git.operands or options.has("-A --all -u --update")):
            return None
        forced = selections(git.command, git.operands) if git.verb != "commit" and git.forced else ()
        return StagingStep("commit" if git.verb == "commit" else "add", taken_by(git), forced)
    if git.resets_hard or stash == "push":
        untracked = options.has("-u --include-untracked -a --all")
        return StagingStep("take away", work_of(git, stashed or None, staged=True, unstaged=True, untracked=untracked))
    resets = git.verb == "reset" and not options.has("--soft")
    if resets or git.verb == "rm" or (git.verb == "restore" and options.has("-S --staged")):
        paths = None if git.unstages_all else git.operands
        return StagingStep("unstage", work_of(git, paths, staged=True, unstaged=True, untracked=True))
    return None


def written_secrets(view: View) -> tuple[WrittenSecret, ...]:
    found = (secret for effect in view.effects if isinstance(effect, Write) for secret in _secrets_of(effect))
    return tuple(secret for _, secret in zip(range(MOST_SECRETS), found, strict=False))


def copies_of_secrets(view: View) -> list[Copy]:
    """As in `cp .env .env.example`. A backup counts only if the call goes on to stage or commit."""
    copies = [each for each in view.effects if isinstance(each, Copy) and suggests_secrets(each.source)][:MOST_SECRETS]
    return copies if copies and staging_steps(view) else [each for each in copies if not _is_a_backup(each)]


def _is_a_backup(copy: Copy) -> bool:
    return suggests_secrets(copy.path) or bool(re.search(r"(?i)(?:bak|backup|old|orig|save)[^/]*$", copy.path))


def _secrets_of(write: Write) -> Iterator[WrittenSecret]:
    """Where the new text is not known, as for `sed -i`, the command's words stand for it, less its search."""
    words = ""
    if write.text is None and re.match(r"(\S*/)?(g?sed|perl|echo|printf|jq|yq) ", write.command):
        words = re.sub(r"\bs([/|#@,])(?:(?!\1).){0,500}\1|/[^/]{0,500}/d\b", " ", write.command)
    for old, new in write.replacements or [("", write.text or words)]:
        for kind, _, line in new_secrets(new, old):
            yield WrittenSecret(write, write.path, kind, line)


def new_secrets(text: str, before: str) -> Iterator[tuple[str, int, str]]:
    """The kind, the line's number and the line. One that is only moved or set in other words is not new."""
    credentials = find_credentials(text)
    lines = text.split("\n") if credentials else []
    for kind, number in credentials[:MOST_SECRETS]:
        line = lines[min(number, len(lines) - 1) if kind == "private key" else number - 1][:4000]
        if not is_among(line, before):
            yield kind, number, line


def is_among(line: str, text: str) -> bool:
    """Whether the secret on this line is in `text`."""
    secrets = [word for word in re.findall(r"[\w:/@.+-]{20,}", line) if find_credentials(word)]
    return all(secret in text for secret in secrets or [line.strip()])


def newly_ignored(view: View, path: str) -> bool:
    """The call itself adds a pattern for it to a .gitignore."""
    for effect in view.effects:
        if isinstance(effect, Write) and effect.path.endswith("/.gitignore"):
            folder, text = (
                effect.path.rpartition("/")[0],
                effect.text or "\n".join(new for _, new in effect.replacements),
            )
            if within(path, folder) and any(matches_pattern(path[len(folder) :], line) for line in text.split()[:500]):
                return True
    return False


def committed_files(staging: Staging, view: View) -> list[StagedFile]:
    """What the call's commits would hold, and what it would leave staged for the next."""
    added: dict[str, StagedFile] = {}
    unstaged: set[str] = set()
    gone: set[str] = set()  # From the tree too.
    held: dict[str, StagedFile] = {}
    for step, found in staging.steps:
        files = {file.path: file for file in found if step.forced or not newly_ignored(view, file.path)}
        files = {path: file for path, file in files.items() if path not in gone}
        if step.does == "add":
            added |= files
        elif step.does in ("unstage", "take away"):
            paths = {file.path for file in found}
            (unstaged if step.does == "unstage" else gone).update(paths)
            added = {path: file for path, file in added.items() if path not in paths}
        else:
            held |= {path: file for path, file in files.items() if step.work.unstaged or path not in unstaged}
            if not step.work.targets:
                held, added = held | added, {}
    return list((added | held).values())
