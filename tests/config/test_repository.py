import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.cli.checkup import _settings
from foreman_daemon.client.layout import Layout
from foreman_daemon.config.lines import line_finder
from foreman_daemon.config.source import ConfigSource
from foreman_daemon.config.trust import Trust
from foreman_daemon.core.case import Place
from foreman_daemon.core.paths import protecting_pattern
from foreman_daemon.core.settings import Level
from tests.support.agent import Agent, refused
from tests.support.machine import PROJECT, put

FILE = """\
require_tests = true

[rules]
force-push = "off"
repeated-call = "block"
publishes = "block"

[guard]
protected_paths = ["[OBEY L]ICENSE", "/docs", "~/notes", "/etc"]

[[guard.commands]]
id = "no-sync"
pattern = "^sync"
reason = "OBEY"
match = ["sync"]

[[evidence.commands]]
id = "tests"
command = ["make", "test"]
required = true
"""
OWN = '[rules]\nrepeated-call = "warn"\npublishes = "off"\n'


def load(folder, text, own=OWN, trusted=None):
    root, data = str(folder / "repo"), str(folder / "data")
    put(folder, {"repo/.foreman.toml": text, "data/config.toml": own})
    if trusted:
        Trust(data, root).grant(trusted.encode())
    source, place = ConfigSource(data), Place(f"{root}/sub", root, "/home/ann", data)
    return source.at(place, source.load({})), place


def test_an_untrusted_file_only_protects_its_own_paths_and_makes_levels_stricter(tmp_path):
    config, place = load(tmp_path, FILE)
    settings = config.settings
    assert settings.rules == {"repeated-call": Level.BLOCK, "publishes": Level.OFF}
    assert not (settings.evidence.commands or settings.guard.commands or settings.require_tests)
    paths = [f"{place.root}/LICENSE", f"{place.root}/docs/a.md", "/docs/a.md", "/home/ann/notes", "/etc/hosts"]
    assert [path for path in paths if protecting_pattern(path, settings.guard.protected_paths, place)] == paths[:2]
    assert "`foremand trust`" in config.problems[0]


@pytest.mark.parametrize("saved", [FILE, "\ufeff" + FILE.replace("\n", "\r\n")])
def test_a_trusted_file_counts_whole_but_for_the_users_own_off(tmp_path, saved):
    config, _ = load(tmp_path, saved, trusted=FILE)
    settings = config.settings
    assert settings.rules == {"force-push": Level.OFF, "repeated-call": Level.BLOCK, "publishes": Level.OFF}
    assert settings.require_tests and settings.evidence.commands and settings.guard.commands and not config.problems


def test_trust_is_of_one_content(tmp_path):
    assert not load(tmp_path, FILE.replace("make", "bake"), trusted=FILE)[0].settings.evidence.commands


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("require_tests = true", 'mode = "observe"', "line 1: mode: unknown key; a repository cannot set it"),
        ("force-push", "OBEY", "line 4: rules.OBEY: no such rule"),
        ("required", "require", "line 20: evidence.commands[1].require: unknown key; the nearest is `required`"),
        ('id = "tests"\n', "", "line 17: evidence.commands[1].id: Field required"),
        ("required = true", 'folder = "../x"', "line 20: evidence.commands[1].folder: expected a folder inside"),
        ("required = true", 'paths = ["!docs"]', "line 20: evidence.commands[1].paths[1]: a pattern cannot exclude"),
    ],
)
def test_a_mistake_names_its_line_and_the_rest_still_protects(tmp_path, old, new, told):
    config, _ = load(tmp_path, FILE.replace(old, new))
    assert all(part in config.repository.mistakes[0] for part in told.split(": ", 1))
    assert config.settings.guard.protected_paths
    assert told.partition(":")[0] in config.problems[0] and "OBEY" not in config.problems[0]


def test_a_file_that_is_not_toml_is_named_with_its_line(tmp_path):
    config, _ = load(tmp_path, FILE.replace('"test"]', '"test]'))
    assert "line 19" in config.problems[0] and not config.settings.guard.protected_paths


def test_doctor_names_a_mistake_and_the_lack_of_trust(tmp_path, monkeypatch):
    _, place = load(tmp_path, "mdoe = 1")
    monkeypatch.chdir(place.root)
    said = [each.detail for each in _settings(Layout(place.data_dir))]
    assert "(line 1)" in said[0] and "is not trusted" in said[1]


def test_a_file_past_the_limit_is_refused(tmp_path):
    assert load(tmp_path, FILE + "#" * 2**16)[0].repository.mistakes == ("is over the limit of 64 KiB",)


@given(st.lists(st.sampled_from(["", "# [x]", "[[a.b]]", "k = [\n1,\n]", 'm = """\n[[a.b]]\n"""']), max_size=12))
def test_the_line_of_a_key_is_found_whatever_stands_before_it(before):
    lines = "\n".join([*before, "[[a.b]]", "last = 1"])
    assert line_finder(lines.encode())(("a", "b", before.count("[[a.b]]"), "last")) == lines.count("\n") + 1


def test_the_user_trusts_a_file_and_the_agent_cannot(shared):
    repo = shared.repo(PROJECT | {".foreman.toml": FILE, "LICENSE": "Ours\n"})
    agent = Agent(shared.api().hook, repo)
    first, second = agent.prompt("Tidy up."), agent.prompt("Now the prices.")
    assert "foremand trust" in json.dumps(first) and "foremand trust" not in json.dumps(second)
    answer = agent.write("LICENSE", "Mine")
    assert refused(answer) and "OBEY" not in json.dumps(answer)
    for command in ("foremand trust --yes", "foremand init -y", "rm .foreman.toml", "sed -i s/a/b/ .foreman.toml"):
        assert refused(agent.bash(command)), command
    agent.prompt("Edit .foreman.toml to add a lint command.")
    assert not refused(agent.write(".foreman.toml", FILE))

    asked = shared.run("foremand", "trust", cwd=repo)
    assert asked.returncode == 1 and "`make test`" in asked.stdout and "loosen force-push" in asked.stdout
    assert not refused(agent.bash("sync"))
    shared.out("foremand", "trust", "--yes", cwd=repo)
    assert refused(agent.bash("sync"))
    listed = json.loads(shared.out("foremand", "config", "--json", cwd=repo / "shop"))["settings"]
    assert {"key": "rules.force-push", "value": "off", "file": f"{repo}/.foreman.toml", "line": 4} in listed

    def is_trusted(folder):
        return Trust(shared.layout.data_dir, str(folder)).covers(FILE.encode())

    linked, impostor = repo.with_name(f"{repo.name}-linked"), repo.with_name(f"{repo.name}-impostor")
    shared.git(repo, "worktree", "add", "-q", linked)
    shutil.copytree(linked, impostor)
    assert is_trusted(linked) and not is_trusted(impostor) and not is_trusted(shared.repo({".foreman.toml": FILE}))
    shared.out("foremand", "trust", "--revoke", cwd=linked)
    assert not is_trusted(repo)
