"""Walks the syntax tree in running order. Every branch is taken, since any of them may be."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from tree_sitter import Node

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import Command, Redirect, Word
from foreman_daemon.judge.readers.shell import marks
from foreman_daemon.judge.readers.shell.expansion import Expander, source_of
from foreman_daemon.judge.readers.shell.globs import respelled
from foreman_daemon.judge.readers.shell.heredocs import REFERENCE, Heredoc, lift_heredocs
from foreman_daemon.judge.readers.shell.limits import (
    ReadingLimits,
    TooComplex,
    destructive_part,
    ends_of,
    steps_to_parse,
)
from foreman_daemon.judge.readers.shell.options import read_options
from foreman_daemon.judge.readers.shell.parsing import parse
from foreman_daemon.judge.readers.shell.programs import is_device, printed
from foreman_daemon.judge.readers.shell.runner import ScriptWalker
from foreman_daemon.judge.readers.shell.scope import Plumbing, Scope

DEEPEST = 60
MOST_ROUNDS = MOST_EXPORTED = 32
_GROUPS = ("program", "subshell", "compound_statement")  # Each has the status of its last statement.
_REDIRECTS = ("file_redirect", "herestring_redirect")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")


class Walker:
    def __init__(self, place: Place, variables: Mapping[str, str], limits: ReadingLimits, files: Mapping[str, str]):
        self._place, self._limits, self._depth = place, limits, 0
        self._expander = Expander(place, variables, limits, self._substitute)
        self._holes = self._expander.holes
        self._runner = ScriptWalker(self._expander, place.home, self.read, files)
        self._heredocs: list[Heredoc] = []
        self.commands = self._runner.commands
        self.malformed = self.too_deep = False
        self.unread = ""

    def read(self, text: str, scope: Scope, wiring: Plumbing) -> None:
        """Whole if the limits pay for that, and otherwise at both ends."""
        self._limits.spend(len(text), steps=1)
        text, before, start = lift_heredocs(text, self._heredocs), len(self.commands), scope.cwd
        allowed = replace(self._limits)
        if not self._reads_whole(text, scope, wiring):
            if self._depth and self._limits != allowed:  # Only the outermost script gets its limits twice.
                raise TooComplex
            del self.commands[before:]
            statements, skipped = ends_of(text, allowed.steps)
            scope = Scope(start, open_ended=True, remote=scope.remote)
            for statement in statements:
                self._limits.characters = allowed.characters // len(statements)
                self._limits.steps = allowed.steps // len(statements)
                if not self._reads_whole(statement, scope, wiring):
                    skipped.append(statement)
            self.unread = self.unread or self._holes.text(destructive_part("\n".join(skipped)))

    def _reads_whole(self, text: str, scope: Scope, wiring: Plumbing) -> bool:
        depth, steps = self._depth, steps_to_parse(text, self._limits.steps)
        if steps <= self._limits.steps:
            with suppress(TooComplex, RecursionError):
                self._limits.spend(steps=steps)
                root = parse(text)
                if root.has_error and (plain := respelled(text)) != text:
                    root = parse(plain)
                self.malformed |= root.has_error
                self._walk(root, scope, wiring)
                return True
        self._depth, self.too_deep = depth, True
        return False

    def _walk(self, node: Node, scope: Scope, wiring: Plumbing, redirects: Sequence[Node] = ()) -> None:
        """The grammar hangs the redirections of a last command on the whole list or pipeline, so they are passed in."""
        if self._depth > DEEPEST:
            raise TooComplex
        self._limits.spend(steps=1)
        self._depth += 1
        match node.type:
            case "command":
                self._command([*node.named_children, *redirects], scope, wiring)
            case "redirected_statement":
                own = [*(child for child in node.named_children if child.type in _REDIRECTS), *redirects]
                if body := node.child_by_field_name("body"):
                    self._walk(body, scope, wiring, own)
                else:
                    self._command(own, scope, wiring)
            case "list":
                self._list(node, scope, wiring, wiring, redirects)
            case "pipeline":
                self._pipeline(node, scope, wiring, redirects)
            case _:
                self._compound(node, scope, self._redirected(redirects, scope, wiring, []))
        self._depth -= 1

    def _compound(self, node: Node, scope: Scope, wiring: Plumbing) -> None:
        match node.type:
            case "variable_assignment":
                self._declare(node, scope, exports=False)
            case "declaration_command":
                for child in node.named_children:
                    if child.type == "variable_assignment":
                        self._declare(child, scope, exports=node.children[0].type == "export")
            case "test_command":
                self._runner.run([Word("["), *self._operands(node, scope)], {}, scope, wiring)
            case "unset_command":
                for child in node.named_children:
                    scope.values[source_of(child)] = []
            case "function_definition":
                if (title := node.child_by_field_name("name")) and (body := node.child_by_field_name("body")):
                    scope.functions[source_of(title)] = body
            case "for_statement":
                self._loop(node, scope, replace(wiring, decides=False))
            case "subshell" | "command_substitution" | "process_substitution":
                self._sequence(node, scope.subshell(), wiring)
            case "ERROR":
                loose = " ".join(source_of(child) for child in node.children if child.type in ("word", "command_name"))
                self.unread = self.unread or self._holes.text(destructive_part(loose + " "))
                self._sequence(node, scope, wiring)
            case "if_statement" | "while_statement":
                self._sequence(node, scope, replace(wiring, checked=True))
            case _:
                self._sequence(node, scope, wiring)

    def _sequence(self, node: Node, scope: Scope, wiring: Plumbing) -> None:
        children = node.children
        statements = [child for child in node.named_children if child.type != "comment"]
        last = statements[-1] if statements and node.type in _GROUPS else None
        for child, following in zip(children, [*children[1:], None], strict=False):
            if following is not None and following.type == "&":
                self._walk(child, scope.subshell(), replace(wiring, background=True))
            elif child.child_count:
                self._walk(child, scope, wiring if child == last else replace(wiring, decides=False))

    def _list(self, node: Node, scope: Scope, wiring: Plumbing, last: Plumbing, redirects: Sequence[Node]) -> None:
        """A list leans left, and each redirection in it adds a level, so it is unrolled without recursion."""
        steps: list[tuple[Node, Sequence[Node], bool]] = []
        decides = last.decides and not last.piped
        while True:
            parts = [child for child in node.named_children if child.type != "comment"]
            if node.type == "list" and parts:
                decides &= all(child.type != "||" for child in node.children)
                steps += [(part, redirects if part is parts[-1] else (), decides) for part in reversed(parts[1:])]
                node, redirects = parts[0], ()
            elif node.type == "redirected_statement" and parts[0].type == "list":
                node, redirects = parts[0], [part for part in parts if part.type in _REDIRECTS]
            else:
                break
        checked = replace(wiring, checked=True)
        steps.append((node, redirects, decides))
        while steps:
            step, own, decides = steps.pop()
            self._walk(step, scope, replace(checked if steps else last, decides=decides), own)

    def _pipeline(self, node: Node, scope: Scope, wiring: Plumbing, redirects: Sequence[Node]) -> None:
        stages = [child for child in node.named_children if child.type != "comment"]
        stdin, feed = wiring.stdin, wiring.feed
        for stage in stages:
            before = len(self.commands)
            if stage is stages[-1]:
                self._walk(stage, scope.subshell(), replace(wiring, stdin=stdin, feed=feed), redirects)
            else:
                piped = replace(wiring, stdin=stdin, feed=feed, piped=True, redirects=())
                if stage.type == "redirected_statement" and stage.children[0].type == "list":
                    self._list(stage, scope, wiring, piped, ())  # In `a && b 2>&1 | c`, only `b` is a stage.
                else:
                    self._walk(stage, scope.subshell(), piped)
                feed = self.commands[-1] if len(self.commands) > before else None
                stdin = printed(feed) if feed else None

    def _loop(self, node: Node, scope: Scope, wiring: Plumbing) -> None:
        variable, body = node.child_by_field_name("variable"), node.child_by_field_name("body")
        if variable and body:
            name = source_of(variable)
            values = self._fields(node.children_by_field_name("value"), scope) or scope.arguments
            rounds = values if len(values) <= MOST_ROUNDS else [marks.BREAK.join(values)]
            for value in rounds or [self._holes.add(f"${name}")]:
                self._limits.spend(body.end_byte - body.start_byte)
                scope.values[name] = [value]
                self._walk(body, scope, wiring)

    def _command(self, parts: Sequence[Node], scope: Scope, wiring: Plumbing) -> None:
        words: list[Word] = []
        assignments: dict[str, str] = {}
        for part in parts:
            if part.type == "variable_assignment":
                name, values = self._assignment(part, scope)
                assignments[name] = self._holes.text(" ".join(values))
            elif part.type in _REDIRECTS:
                wiring = self._redirected([part], scope, wiring, words)
            elif part.type == "subshell":
                self._walk(part, scope, wiring)
            else:
                words += self._holes.words(self._expander.expand(part, scope))
        if words and (body := scope.functions.pop(words[0], None)):  # Taken out while it runs, against recursion.
            self._limits.spend(body.end_byte - body.start_byte)
            outer, scope.arguments = scope.arguments, [marks.spelled(word) for word in words[1:]]
            self._walk(body, scope, wiring)
            scope.arguments, scope.functions[words[0]] = outer, body
        elif words[:1] == ["trap"] and len(words) > 2:
            self.read(marks.inactive(marks.spelled(words[1])), replace(scope.subshell(), open_ended=True), Plumbing())
        elif words or wiring.redirects:
            self._runner.run(words, assignments, scope, wiring)

    def _redirected(self, redirects: Sequence[Node], scope: Scope, wiring: Plumbing, words: list[Word]) -> Plumbing:
        """The grammar takes arguments after a redirection for more destinations. They are added to `words`."""
        for node in redirects:
            operator = next((child.type for child in node.children if not child.is_named), "")
            parts = [child for child in node.named_children if child.type != "file_descriptor"]
            if not parts:
                continue
            if source_of(parts[0]) == "!" and parts[1:]:  # zsh's `>!` is bash's `>|`.
                del parts[0]
            marked = self._expander.expand(parts[0], scope, splits=False)
            target = self._holes.word(marked)
            words += [word for part in parts[1:] for word in self._holes.words(self._expander.expand(part, scope))]
            if operator == "<<<":
                wiring = replace(wiring, stdin=str(target))
            elif operator == "<":
                wiring = self._fed(target, parts[0].type in _SUBSTITUTIONS, scope, wiring)
            elif ">" in operator and target == "/dev/null":
                wiring = replace(wiring, silenced=True)
            elif ">" in operator and not (
                is_device(target) or parts[0].type == "process_substitution" or (operator == ">&" and len(target) < 3)
            ):
                self._limits.spend(len(wiring.redirects))
                is_output = all(
                    source_of(each) == "1" for each in node.named_children if each.type == "file_descriptor"
                )
                wiring = replace(wiring, redirects=(*wiring.redirects, Redirect(target, ">>" in operator, is_output)))
        return wiring

    def _fed(self, file: Word, substituted: bool, scope: Scope, wiring: Plumbing) -> Plumbing:
        index = file.removeprefix(REFERENCE)
        if file.startswith(REFERENCE) and index.isdecimal() and int(index[:9]) < len(self._heredocs):
            body, expands = self._heredocs[int(index[:9])]
            self._limits.spend(len(body))
            return replace(wiring, stdin=self._holes.text(self._expander.heredoc(body, scope) if expands else body))
        feed = file.source if substituted else Command((Word("cat"), file), scope.cwd, remote=scope.remote)
        return replace(wiring, stdin=None, feed=feed)

    def _operands(self, test: Node, scope: Scope) -> list[Word]:
        words, pending = [], test.named_children[::-1]
        while pending:
            node = pending.pop()
            if node.type.endswith("_expression"):
                pending += node.named_children[::-1]
            elif node.type != "test_operator":
                words.append(self._holes.word(self._expander.expand(node, scope, splits=False)))
        return words

    def _declare(self, node: Node, scope: Scope, exports: bool) -> None:
        name, values = self._assignment(node, scope)
        scope.values[name] = values
        if exports and len(scope.exported) < MOST_EXPORTED:
            scope.exported = {**scope.exported, name: self._holes.text(" ".join(values))}

    def _assignment(self, node: Node, scope: Scope) -> tuple[str, list[str]]:
        name, value = source_of(node.children[0]), node.child_by_field_name("value")
        if value is not None and value.type == "array":
            values = self._fields(value.named_children, scope)
        else:
            values = [marks.EMPTY + self._expander.expand(value, scope, splits=False) if value else ""]
        if node.child_count > 1 and node.children[1].type == "+=":
            return name, [self._holes.add(f"${name}")]
        return name, values

    def _fields(self, nodes: Sequence[Node], scope: Scope) -> list[str]:
        marked = (self._expander.expand(node, scope) for node in nodes if node.type != "comment")
        return [marks.spelled(word) for text in marked for word in self._holes.words(text)]

    def _substitute(self, script: Node | str, scope: Scope) -> str:
        """Read a `$(...)`, and return what it stands for."""
        before, wiring = len(self.commands), Plumbing(piped=True)
        if isinstance(script, str):
            self.read(script, scope.subshell(), wiring)
        else:
            self._walk(script, scope, wiring)
        last = self.commands[-1] if len(self.commands) > before else None
        if last and (value := self._value_of(last)) is not None:
            return marks.unmarked(value.rstrip("\n"))
        return self._holes.add(f"$({script})" if isinstance(script, str) else source_of(script), source=last)

    def _value_of(self, command: Command) -> str | None:
        if command.program == "mktemp":
            options = read_options(command.argv[1:], "-p --suffix")
            folder = options.value("-p --tmpdir") or ("." if options.operands and not options.has("-t") else "/tmp")
            return command.path(f"{folder}/tmp.XXXXXX{len(self.commands)}")
        if command.argv == ("git", "rev-parse", "--show-toplevel") and command.cwd == self._place.cwd:
            return self._place.root
        return printed(command)
