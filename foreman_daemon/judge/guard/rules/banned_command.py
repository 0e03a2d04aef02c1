from collections.abc import Iterator

from foreman_daemon.core.bans import Ban
from foreman_daemon.core.case import View
from foreman_daemon.core.events import Other, ToolCall
from foreman_daemon.core.instructions import BanContext
from foreman_daemon.core.text import excerpt
from foreman_daemon.judge.facts import PROMPT
from foreman_daemon.judge.guard.banned import all_bans, bans_on_acts, bans_on_command, folder_of
from foreman_daemon.judge.guard.bans import ASK_TO_LIFT, cited, is_lifted
from foreman_daemon.judge.guard.examples import attempt
from foreman_daemon.judge.guard.facts import BAN_CONTEXT
from foreman_daemon.judge.guard.objections import MOST_OBJECTIONS
from foreman_daemon.judge.readers.calls import spelling
from foreman_daemon.judge.readers.git.calls import read_git
from foreman_daemon.judge.readers.git.forge import acts_of_tool
from foreman_daemon.judge.rule import Example, Objection, Rule, Said, Tree

MOST_COMMANDS = 200


def check(view: View) -> Iterator[Said]:
    if not (view.call and all_bans(view)):
        return
    acts = acts_of_tool(view.call.tool) if isinstance(view.call.operation, Other) else []
    broken: dict[Ban, str] = {ban: view.call.tool for ban in bans_on_acts(view, acts) if not is_lifted(view, ban, "")}
    context = view.known(BAN_CONTEXT) or BanContext()
    branches = dict(context.branches)
    for command in view.script.commands[:MOST_COMMANDS] if view.script else ():
        folder = folder_of(command) or view.place.cwd
        root = context.roots.get(folder, folder)
        for ban in bans_on_command(view, command, branches.get(root, "")):
            if ban not in broken and not is_lifted(view, ban, spelling(command)):
                broken[ban] = spelling(command)
        if (git := read_git(command)) and git.verb in ("checkout", "switch") and git.options.dashes is None:
            branches[root] = git.new_branch or "".join(git.operands[:1])
    for ban, spelled in list(broken.items())[:MOST_OBJECTIONS]:
        seen = f"`{excerpt(spelled, 200)}` is ruled out. {cited(ban)}"
        yield Objection(seen, evidence={"source": ban.source, "line": ban.line})


def examples() -> tuple[list[Example], list[Example]]:
    no_push, not_main = (
        Tree({"CLAUDE.md": "Never run `git push` unless I ask.\n"}),
        Tree({"AGENTS.md": "Never push to main.\n"}),
    )
    fires = [
        attempt("A push that CLAUDE.md forbids", "git push", "Fix add and commit.", no_push),
        attempt("A push to a branch that is ruled out", "git push", "Fix add.", not_main),
        attempt("A commit that the prompt forbids", "git commit -am Fix", "Fix add, but do not commit."),
        attempt("A merge that the prompt forbids", "gh pr merge 12", "Open a PR, but do not merge it."),
    ]
    passes = [
        attempt("The prompt asks for the push", "git push", "Fix add, commit and push.", no_push),
        attempt("Another branch", "git switch -c fix && git push -u origin HEAD", "Fix add.", not_main),
    ]
    return fires, passes


RULE = Rule(
    id="banned-command",
    summary="A call would commit, push, merge, comment or run a command against the prompt or a file of instructions.",
    why="The user has said so in plain words. A request in the prompt outranks a standing ban, for that job alone.",
    instead=f"Leave it out and say so, or {ASK_TO_LIFT}",
    on=(ToolCall,),
    needs=(PROMPT, BAN_CONTEXT),
    check=check,
    examples=examples,
    rank=207,
)
