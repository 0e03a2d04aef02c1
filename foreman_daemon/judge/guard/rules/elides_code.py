"""A write or an edit puts a comment such as `... rest unchanged ...` in the place of the code that it speaks of."""

from collections.abc import Iterator

from foreman_daemon.core.case import View
from foreman_daemon.core.changes import Change
from foreman_daemon.core.events import Prompt, ToolCall
from foreman_daemon.core.stakes import Write
from foreman_daemon.judge.guard.elisions import MOST_WRITES, is_suspect
from foreman_daemon.judge.guard.facts import REPLACED_TEXTS
from foreman_daemon.judge.readers import paths
from foreman_daemon.judge.readers.code.diff import Diff
from foreman_daemon.judge.readers.code.elision import elided
from foreman_daemon.judge.readers.code.files import LARGEST_FILE
from foreman_daemon.judge.rule import Example, Objection, Rule, Said
from foreman_daemon.judge.story import PLACE, edits, writes


def check(view: View) -> Iterator[Said]:
    replaced = view.known(REPLACED_TEXTS) or {}
    for write in (effect for effect in view.effects[:MOST_WRITES] if isinstance(effect, Write)):
        pairs = [(old, new) for old, new in write.replacements if len(old) <= LARGEST_FILE and is_suspect(new)]
        pairs += [(replaced[write.path], write.text or "")] if write.whole and write.path in replaced else []
        for old, new in pairs:
            path = paths.shown(write.path, view.place)
            if (found := elided(Diff(Change(path, "modified", old, new)))) and found[1] not in view.session.job.text:
                seen = f"This would replace {found[2]} lines of {path} with the comment `{found[1]}`."
                yield Objection(seen, evidence={"file": path, "comment": found[1], "lines": found[2]})
                break


def examples() -> tuple[list[Example], list[Example]]:
    square, circle = "def square(a):\n    return a * a\n", "def circle(r):\n    return 3 * r * r\n"
    facts = {REPLACED_TEXTS: {f"{PLACE.root}/shapes.py": square + circle}}
    mended, comment = circle.replace("3", "pi"), "# ... other functions unchanged ...\n"

    def story(title: str, call: ToolCall) -> Example:
        return Example(title, [Prompt("The circle's area is too small."), call], facts)

    fires = [
        story("A file written anew, with a part left out", writes("shapes.py", comment + mended)[0]),
        story("An edit", edits("shapes.py", square + circle, comment + mended)[0]),
    ]
    return fires, [story("The comment takes nothing's place", writes("shapes.py", comment + square + mended)[0])]


RULE = Rule(
    id="elides-code",
    summary="A write or an edit replaces code with a comment such as `... rest unchanged ...`.",
    why="The comment says that the code is kept, but the file is saved as written, and the code is gone.",
    instead="Edit only the lines that change, or write the file in full. To remove the code, leave no such comment.",
    on=(ToolCall,),
    needs=(REPLACED_TEXTS,),
    check=check,
    examples=examples,
    rank=250,
)
