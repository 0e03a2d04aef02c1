"""Prints docs/rules.md from the rules' own text and examples. Run it with `make docs`."""

from itertools import groupby

from foreman_daemon.core.events import Event, Finish, Prompt, Shell, ToolCall, ToolResult
from foreman_daemon.judge.catalog import SUBJECTS
from foreman_daemon.judge.playback import events_of, play
from foreman_daemon.judge.readers.calls import describe
from foreman_daemon.judge.rule import Example, Rule
from scripts.example_trees import in_its_tree

INTRODUCTION = """\
# Rules

Any rule can be turned down in `~/.foreman/config.toml`:

```toml
[rules]
repeated-call = "warn"   # off, warn or block (the default)
```

`warn` tells the agent, or at a finish the user, and lets the work go on. The strictest finding decides. How the rules
reach their findings, and what they do not catch, is in [Finishing](finish.md) and [The guard](guard.md).

Loop rules compare calls exactly, and results but for durations, clock times and addresses. They do not catch an agent
that rewords its command each time, a cycle of more than six calls, or a loop that spans prompts.

`make docs` writes this page from the rules. Each answer below is what the rule says to its example.
"""


def page() -> str:
    sections = [INTRODUCTION]
    for family, rules in SUBJECTS.items():
        sections += [f"## {family.capitalize()}\n", *map(_section, rules)]
    return "\n".join(sections)


def _section(rule: Rule) -> str:
    fires, passes = rule.examples()
    also = f"It also speaks for: {_titles(fires[1:])}.\n\n" if fires[1:] else ""
    return (
        f"### {rule.id}\n\n{rule.summary} {rule.why}\n\n```text\n{_story(fires[0])}\n```\n\n"
        f"{also}It stays silent for: {_titles(passes)}.\n"
    )


def _titles(examples: list[Example]) -> str:
    return "; ".join(example.title[:1].lower() + example.title[1:].rstrip(".") for example in examples)


def _story(example: Example) -> str:
    *earlier, last = events_of(example)
    answered = {event.call.operation for event in [*earlier, last] if isinstance(event, ToolResult)}
    shown = [event for event in earlier if not (isinstance(event, ToolCall) and event.call.operation in answered)]
    lines = [f"# {example.title}"]
    for step in example.tree.steps if example.tree else ():
        lines.append(f"before:  the user {f'runs git {step}' if isinstance(step, str) else 'saves ' + ', '.join(step)}")
    for line, same in groupby(map(_line, [*shown, last])):
        times = len(list(same))
        lines.append(f"{line}  ({times} times)" if times > 1 else line)
    built = in_its_tree(example)
    said = play(built)[0].reason.replace(built.place.home, example.place.home).replace("\n", "\n         ")
    return "\n".join([*lines, f"foreman: {said}"])


def _line(event: Event) -> str:
    match event:
        case Prompt(text):
            return f"user:    {text}"
        case Finish(message):
            return f"agent:   {message}"
        case ToolResult(call, output) if isinstance(call.operation, Shell) and output.strip():
            return f"runs:    {describe(call)}  ->  {output.strip().splitlines()[-1]}"
        case ToolCall(call) | ToolResult(call):
            return f"runs:    {describe(call)}"
    return event.kind


if __name__ == "__main__":
    print(page(), end="")
