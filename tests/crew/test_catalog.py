"""Agent files."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from foreman_daemon.core.errors import Invalid
from foreman_daemon.crew.catalog import read_catalog
from tests.support.machine import put

CLEAN = "---\nname: scout\ndescription: Looks around\ntools: read, grep\nthinking: off\n---\nLook.\n\n---\nTell.\n"


def catalog(home, files):
    put(home / ".pi/agent/agents", files)
    return read_catalog({"HOME": str(home)}, "/")


def test_the_built_in_agents(tmp_path):
    roles = catalog(tmp_path, {}).roles
    assert roles["worker"].tools == ["read", "bash", "edit", "write", "grep", "find", "ls"]
    assert roles["tester"].tools == ["read", "bash", "grep", "find", "ls"]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n\n" + CLEAN.replace("---\nname", "--- \n\nname"),
        CLEAN.replace("name:", "Name:").replace("read, grep", "[Read, Grep]").replace("off", '"OFF"'),
        CLEAN.replace("tools: read, grep", "color: red\nmodel:\ntools:\n  - read\n  - grep"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, text):
    role = catalog(tmp_path, {"a.md": text}).role("scout")
    assert (role.tools, role.thinking, role.model) == (["read", "grep"], "off", None)
    assert (role.description, role.prompt) == ("Looks around", "Look.\n\n---\nTell.")


@pytest.mark.parametrize(
    "schema", ["\n  type: object\n  required: [n]", """ '{"type": "object", "required": ["n"]}'""", " n.json"]
)
def test_a_linked_file_replaces_a_built_in_and_brings_its_schema(tmp_path, schema):
    text = f"---\nname: worker\ndescription: Mine\nschema:{schema}\n---\n"
    put(
        tmp_path,
        {
            "dotfiles/mine.md": text,
            "dotfiles/n.json": '{"type": "object", "required": ["n"]}',
            ".pi/agent/agents/x.txt": "",
        },
    )
    (tmp_path / ".pi/agent/agents/link.md").symlink_to(tmp_path / "dotfiles/mine.md")
    role = catalog(tmp_path, {}).role("worker")
    assert (role.description, role.schema) == ("Mine", {"type": "object", "required": ["n"]})


def test_a_schema_beside_the_link_comes_first(tmp_path):
    text, schema = "---\nname: a\ndescription: b\nschema: n.json\n---\n", '{"type": "object"}'
    put(tmp_path, {"dotfiles/a.md": text, "dotfiles/n.json": "broken", ".pi/agent/agents/n.json": schema})
    (tmp_path / ".pi/agent/agents/a.md").symlink_to(tmp_path / "dotfiles/a.md")
    assert catalog(tmp_path, {}).role("a").schema == {"type": "object"}


def test_frontmatter_is_read_as_yaml_1_2(tmp_path):
    words = ["yes", "No", "on", "off", "y", "=", "1_000", "0b1", "1:30", "2024-01-02", "2024-01-02T03:04:05Z"]
    others = {"true": True, "null": None, "010": 10, "0o10": 8, "0x1b": 27, "1e3": 1000, "-.5": -0.5}
    schema = f"\n  properties:\n    no: {{enum: [{', '.join([*words, *others])}]}}"
    role = catalog(tmp_path, {"a.md": f"---\nname: on\ndescription: 2024-01-02\nschema:{schema}\n---\n"}).role("on")
    assert role.schema["properties"] == {"no": {"enum": [*words, *others.values()]}}


def test_aliases_that_multiply_are_refused_at_the_limit(tmp_path):
    rows = "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n}, ' * 9}]\n" for n in range(12))
    found = catalog(tmp_path, {"a.md": f"---\nname: a\ndescription: b\nk0: &k0 {'x' * 999}\n{rows}schema: *k12\n---\n"})
    assert "over the limit" in found.broken["a"]


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("worker.md", "Just words.", "between two lines of ---"),
        *(
            ("a.md", f"---\nname: worker\ndescription: a\n{key}: x\n---\n", f"unknown key; the nearest is `{meant}`")
            for meant, keys in {
                "tools": "tool Toosl allowed-tools disallowedTools",
                "model": "modle",
                "thinking": "thinking_level",
                "schema": "output_schema",
            }.items()
            for key in keys.split()
        ),
        ("other.md", "---\nname: worker\ndescription: a\ndescription: b\n---\n", "line 4: found duplicate key"),
        ("worker.md", "", "between two lines of ---"),
        ("worker.md", CLEAN.encode("utf-16"), "save the file as UTF-8"),
        ("other.md", "---\nname: worker\n---\n", "description: it is required"),
        ("other.md", "---\nname: worker\ndescription: a: b\n---\n", "line 3: mapping values are not allowed"),
        ("other.md", "---\nname: worker\ndescription: \x1b[1ma\n---\n", "line 3: remove the control character U+001B"),
        ("other.md", "---\nname: worker\ndescription: a\nthinking: hard\n---\n", "'hard' is not a level"),
        ("other.md", "---\nname: worker\ndescription: a\ntools: 3\n---\n", "tools: expected a list"),
        ("other.md", "---\nname: worker\ndescription: a\nschema: {typ: object}\n---\n", "unknown keyword 'typ'"),
    ],
)
def test_a_broken_file_hides_no_other_and_never_falls_back(tmp_path, file, text, cause):
    found = catalog(tmp_path, {file: text, "scout.md": CLEAN})
    assert sorted(found.roles) == ["scout", "tester"]
    with pytest.raises(Invalid) as refusal:
        found.role("worker")
    assert cause in str(refusal.value) and f"agents/{file}" in str(refusal.value)


PIECES = [
    "---\n",
    "name: a\n",
    "description: b\n",
    "tools:",
    "schema:",
    "model:",
    "thinking:",
    " ",
    "\n",
    "[",
    "]",
    "{",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*PIECES, "}", "&a ", "*a", "!!int x", "2020-13-45", "\0", "? ", "1"]), max_size=8))
def test_any_file_is_an_agent_or_is_reported(tmp_path, pieces):
    found = catalog(tmp_path, {"a.md": f"---\nname: a\ndescription: b\n{''.join(pieces)}\n---\n"})
    assert len(found.roles) + len(found.broken) == 3
