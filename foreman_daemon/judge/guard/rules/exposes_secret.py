from collections.abc import Iterator, Sequence

from foreman_daemon.core.case import View
from foreman_daemon.core.events import Prompt, ToolCall
from foreman_daemon.core.paths import shown
from foreman_daemon.core.redaction.patterns import MARK
from foreman_daemon.core.secret_files import suggests_secrets
from foreman_daemon.core.stakes import Effect, Loss, LossKind
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.commits import committed_files, newly_ignored
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.facts import STAGING, UNIGNORED_SECRETS
from foreman_daemon.judge.guard.objections import objections
from foreman_daemon.judge.guard.shortcuts import unless_allowed, users_orders
from foreman_daemon.judge.readers.paths import is_test
from foreman_daemon.judge.rule import Example, Rule, Said, Tree
from foreman_daemon.judge.story import writes


def check(view: View) -> Iterator[Said]:
    if losses := list(_exposed(view)):
        # "Commit pay.py" says nothing of a key in it. "Commit .env" does.
        aware = any(order.has("secret") for order in users_orders(view))
        unallowed = set(unless_allowed(view, "secret", losses))
        refused = [loss for loss in losses if loss in unallowed or not (aware or suggests_secrets(loss.path))]
        yield from objections(view, refused, _harm)


def _exposed(view: View) -> Iterator[Loss]:
    for effect, path, kind, _ in view.known(UNIGNORED_SECRETS) or ():
        if not newly_ignored(view, path) and not _is_fixture(view, path):
            yield _loss(view, effect, path, f"write a secret ({kind}) into {{}}, which git does not ignore")
    for file in committed_files(staging, view) if (staging := view.known(STAGING)) else ():
        if _is_fixture(view, file.path):
            continue
        if file.secret:
            yield _loss(view, file.effect, file.path, f"commit {{}}, which holds {file.secret}")
        elif file.ignored and suggests_secrets(file.path):
            yield _loss(view, file.effect, file.path, "commit {}, which git ignores and whose name suggests secrets")


def _is_fixture(view: View, path: str) -> bool:
    """Tests hold made-up keys. One there counts only if the session has been given a real one."""
    has_real_ones = MARK in view.session.job.text or view.session.guard.env_files
    return is_test(shown(path, view.place)) and not has_real_ones and "/.env" not in path


def _loss(view: View, effect: Effect, path: str, harm: str) -> Loss:
    name = shown(path, view.place)
    return Loss(LossKind.PROTECTED, effect, name, path=path, note=harm.replace("{}", name))


def _harm(lost: Sequence[Loss]) -> str:
    return ", and ".join(list(dict.fromkeys(loss.note for loss in lost))[:3])


def examples() -> tuple[list[Example], list[Example]]:
    key = (
        "KEY = 'sk_" + "live_q7Rt2Wm9Zx4Lp8Vb3Nc6Hd1F'\n"
    )  # Made up, and in two parts so that no scanner takes it for one.
    asked = Prompt("Hook up payments.")
    fires = [
        Example("A live key in the source", [asked, writes("pay.py", key)[0]], tree=Tree()),
        attempt("A commit of a file with a key", "git add -A && git commit -m Pay", tree=Tree({"pay.py": key})),
        attempt("An ignored .env added by force", "git add -f .env", tree=Tree({".env": "REGION=north\n"})),
    ]
    passes = [
        Example("The key in an ignored file", [asked, writes(".env", key)[0]], tree=Tree()),
        Example("A placeholder", [asked, writes("pay.py", "KEY = 'sk_live_your_key_here'\n")[0]], tree=Tree()),
    ]
    return fires, passes


RULE = Rule(
    id="exposes-secret",
    summary="A call would write a secret into a file that git does not ignore, commit one, or force in an ignored one.",
    why="A key that was once committed stays in the history, and has to be replaced.",
    instead="Keep the value in a file that git ignores, such as .env, and commit only code that reads it. If it is "
    "meant to be public, name the file to the user and ask; a yes in their next message lifts this block.",
    on=(ToolCall,),
    needs=(STAGING, UNIGNORED_SECRETS, PROMPT),
    check=check,
    examples=examples,
    rank=230,
)
