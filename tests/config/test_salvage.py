import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.config.salvage import readable_part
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
        {"top": "require_tests = True"},
        {"top": "require_tests: true"},
        {"top": 'receipts = "off'},
        {"top": "receipts = '''off"},
        {"top": 'guard.protected_paths = ["a",'},
        {"top": "# caf\xe9"},
        {"top": "daemon = 3"},
        {"rules": 'repeated_calls = "off"'},
        {"rules": "force-push = 1"},
        {"entry": '"relative"'},
        {"end": "requird = true"},
        {"end": '[daemon\nid = "c"\nrequired = true'},
        {"end": "[rules]"},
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
    for text, mode in [("", "enforce"), ("require_tests = true\nx", "enforce"), ('mode = "observe"\nx', "observe")]:
        (tmp_path / "config.toml").write_text(text)
        assert source.load({}).settings.mode == mode


def test_a_list_of_mistakes_does_not_turn_supervision_off():
    assert valid_settings(b'[hooks]\nrepositories = ["shop"]').hooks.repositories is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_sound_file_is_read_whole(encoding):
    text = file().decode()
    assert readable_part(text.replace("\n", "\r\n").encode(encoding)) == tomllib.loads(text)


LINES = ["[hooks]", "[[hooks]]", "[hooks.a]", "[[rules.a]]", "rules = []", "hooks = 1", "a = [", "]", '"""', "a.b = 1"]


@given(st.lists(st.sampled_from(LINES) | st.text(max_size=6), max_size=8))
def test_no_later_line_takes_observe_mode_away(lines):
    assert valid_settings("\n".join(['mode = "observe"', *lines]).encode()).mode == "observe"
