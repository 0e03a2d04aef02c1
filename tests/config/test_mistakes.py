import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.config.lines import line_finder
from foreman_daemon.config.settings_file import read_settings, valid_settings
from foreman_daemon.config.source import ConfigSource

COMMAND = '[[evidence.commands]]\nid = "{}"\ncommand = [\n  "make", # ]\n  """\n[x]\n""",\n]\n'
GOOD = (
    '{top}\nmode = "observe"\n[rules]\n{rules}\nrepeated-call = "warn"\n[hooks]\nrepositories = ["~/a", {entry}]\n'
    + COMMAND.format("a")
    + "{end}\n"
    + COMMAND.format("b")
)


def file(**slots):
    return GOOD.format(**dict.fromkeys(("top", "rules", "entry", "end"), "") | slots).encode("latin-1")


@pytest.mark.parametrize(
    "mistake",
    [
        {"top": "requre_tests = true"},
        {"top": "daemon = 3"},
        {"rules": 'repeated_calls = "off"'},
        {"rules": "force-push = 1"},
        {"entry": '"relative"'},
        {"end": "requird = true"},
        {"end": '[[evidence.commands]]\nid = "c"'},
        {"end": COMMAND.format("a")},
        {"end": '[[guard.commands]]\nid = "x"\npattern = "x"\nreason = "x"\nmatch = ["y"]'},
        {"end": '[hooks.responsibilities."a.b"]\nenabled = true'},
    ],
    ids=str,
)
def test_a_first_file_keeps_all_but_its_mistake(tmp_path, mistake):
    (tmp_path / "config.toml").write_bytes(file(**mistake))
    config = ConfigSource(str(tmp_path)).load({})
    assert config.settings == read_settings(file())
    assert "valid settings are in force" in config.problems[0]


def test_each_edit_counts_until_a_file_is_good(tmp_path):
    source = ConfigSource(str(tmp_path), keeps_last_good=True)
    for text, mode in [("", "enforce"), ("require_tests = true\nx=1", "enforce"), ('mode="observe"\nx=1', "observe")]:
        (tmp_path / "config.toml").write_text(text)
        assert source.load({}).settings.mode == mode


def test_a_list_of_mistakes_does_not_turn_supervision_off():
    assert valid_settings(b'[hooks]\nrepositories = ["shop"]').hooks.repositories is None


@pytest.mark.parametrize(
    ("mistake", "line"),
    [
        ({"top": "require_tests = True"}, 1),
        ({"top": 'receipts = "off'}, 1),
        ({"top": "receipts = '''off"}, 24),
        ({"top": "# caf\xe9"}, 1),
        ({"end": "[daemon"}, 16),
        ({"end": "[rules]"}, 16),
    ],
    ids=str,
)
def test_a_first_file_that_is_not_toml_is_named_with_its_line(tmp_path, mistake, line):
    (tmp_path / "config.toml").write_bytes(file(**mistake))
    config = ConfigSource(str(tmp_path)).load({})
    [problem] = config.problems
    assert re.search(rf"line {line}\b", problem) and "default settings stay in force" in problem
    assert config.settings == read_settings(b"")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_lines_are_found_in_a_file_as_editors_save_it(encoding):
    line_of = line_finder(file(top='"a.b" . "\\u0063" = 1').decode().replace("\n", "\r\n").encode(encoding))
    places = [("a.b", "c"), ("mode",), ("hooks", "repositories", 0), ("evidence", "commands", 1, "id"), ("x",)]
    assert list(map(line_of, places)) == [1, 2, 7, 18, 0]


LINES = ["[hooks]", "[[hooks]]", "[hooks.a]", "[[rules.a]]", "rules = []", "hooks = 1", "a = [", "]", '"""', "a.b = 1"]


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=6), max_size=8))
def test_no_later_line_of_toml_takes_observe_mode_away(lines):
    content = "\n".join(['mode = "observe"', *lines]).encode()
    try:
        tomllib.loads(content.decode())
    except tomllib.TOMLDecodeError:
        assert valid_settings(content).mode == "enforce" and line_finder(content)(("mode",)) in (0, 1)
    else:
        assert valid_settings(content).mode == "observe" and line_finder(content)(("mode",)) == 1
