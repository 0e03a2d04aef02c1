import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.events import Edit, FileChange, Other, Shell
from foreman_daemon.hosts.codex.adapter import TRANSCRIPT_WINDOWS
from foreman_daemon.hosts.patch import read_patch
from tests.hosts.native import operation_of, result_of

PATCH = """*** Begin Patch
*** Add File: new file.md
+one
+
*** Update File: a.py
*** Move to: b.py
@@ def f():
 keep
-old
+new
@@
+more
*** End of File
*** Delete File: c.py
*** End Patch
"""
CHANGES = (
    FileChange("new file.md", "one\n\n"),
    FileChange("a.py", replacements=(("keep\nold", "keep\nnew"), ("", "more")), moved_to="b.py"),
    FileChange("c.py", deleted=True),
)


def line(id, code, output="", type="CommandExecution"):
    item = {"type": type, "id": id, "aggregated_output": output, "exit_code": code}
    return json.dumps({"payload": {"item": item}}) + "\n"


@pytest.mark.parametrize("output", ["first\nlast\n", "x" * 100_000 + "last\n"], ids=["short", "long"])
def test_the_exit_code_and_the_whole_output_come_from_the_transcript(tmp_path, output):
    later = line("call-2", 0) + line("call-1", 0, type="Note") + '{"half written": "call-1"'
    (tmp_path / "t").write_text(line("call-0", 0) + line("call-1", 3, output) + later)
    result = result_of("codex", "last\n", transcript_path=str(tmp_path / "t"))
    assert (result.exit_code, result.failed, result.output) == (3, True, output)


def test_without_a_usable_transcript_the_exit_code_is_unknown(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "far").write_text(line("call-1", 3) + " " * TRANSCRIPT_WINDOWS[-1])
    for path in (None, "a\0b", *(str(tmp_path / name) for name in ("", "missing", "pipe", "far"))):
        result = result_of("codex", "text", transcript_path=path)
        assert (result.exit_code, result.failed, result.output) == (None, False, "text")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_patch_is_an_edit(newline):
    assert operation_of("codex", "apply_patch", command=PATCH.replace("\n", newline)) == Edit(CHANGES)


def test_a_patch_in_a_here_document_is_an_edit():
    assert operation_of("codex", "Bash", command=f"apply_patch <<'EOF'\n{PATCH}EOF\n") == Edit(CHANGES)
    moved = operation_of("codex", "Bash", command=f"cd 'my dir' && apply_patch <<EOF\n{PATCH}EOF")
    assert (moved.changes[1].path, moved.changes[1].moved_to) == ("my dir/a.py", "my dir/b.py")


@pytest.mark.parametrize(
    "command",
    [
        f"apply_patch <<'EOF'\n{PATCH}EOF\ngit reset --hard",
        f"git stash; apply_patch <<'EOF'\n{PATCH}EOF",
        f"apply_patch <<'EOF' && git clean -fd\n{PATCH}EOF",
        f"apply_patch <<EOF\n{PATCH}$(git clean -fd)\nEOF",
        f"cat <<'EOF'\n{PATCH}EOF",
    ],
)
def test_a_command_that_does_more_than_patch_stays_a_command(command):
    assert operation_of("codex", "Bash", command=command) == Shell(command)


@given(st.lists(st.text(st.characters(exclude_characters="\r\n")) | st.sampled_from(PATCH.split("\n"))))
def test_no_line_of_an_added_file_is_taken_for_a_header(lines):
    patch = "*** Begin Patch\n*** Add File: f\n" + "".join(f"+{each}\n" for each in lines) + "*** End Patch"
    assert read_patch(patch) == Edit((FileChange("f", "".join(f"{each}\n" for each in lines)),))


def test_an_mcp_tool_is_an_unknown_one_with_its_text_and_its_error():
    response = {"content": [{"type": "text", "text": "no such row"}], "isError": True}
    result = result_of("codex", response, "mcp__db__query")
    assert (result.call.operation, result.output, result.failed) == (Other(), "no such row", True)
