import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.config.source import DEFAULT_TTL, ConfigSource
from foreman_daemon.core.settings import Level, Settings
from tests.support.agent import Agent

CLEAN = 'mode = "observe"\n\n[rules]\nrepeated-call = "warn"\n'
OWN_RULE = '[[guard.commands]]\nid = "no-sync"\nreason = "Ask first."\npattern = "^deploy sync"\n'


def load(folder, config=None, dotenv=None, variables=None, source=None):
    for name, content in {"config.toml": config, ".env": dotenv}.items():
        if content is not None:
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return (source or ConfigSource(str(folder))).load(variables or {})


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        f"\ufeff{CLEAN}",
        CLEAN.replace("\n", "\r\n"),
        CLEAN.strip(),
        CLEAN.replace("warn", "WARN").replace("obs", "Obs"),
    ],
)
def test_a_file_as_editors_save_it_reads_the_same(tmp_path, text):
    config = load(tmp_path, text)
    assert (config.settings, config.problems) == (Settings(mode="observe", rules={"repeated-call": Level.WARN}), ())


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ('mdoe = "observe"', "mdoe: unknown key; the nearest is `mode`"),
        ('Mode = "observe"', "Mode: unknown key; the nearest is `mode`"),
        ('mode = "watch"', "mode: Input should be 'enforce' or 'observe', got \"watch\""),
        ('[daemon]\nmode = "observe"', "daemon.mode: unknown key; `mode` belongs at the top"),
        ('[rules]\nrepeated_calls = "off"', "rules.repeated_calls: no such rule; the nearest is `repeated-call`"),
        ("[rules]\nrepeated-call = false", "'off', 'warn' or 'block', got false"),
        ('[hooks]\nrepositories = "~/shop"', "hooks.repositories: expected a list"),
        ('[hooks]\nrepositories = ["shop"]', "hooks.repositories[1]: expected an absolute path"),
        (
            '[hooks.responsibilities."a.b"]\nenabeld = true',
            'hooks.responsibilities."a.b".enabeld: unknown key; the nearest is `enabled`',
        ),
        (
            '[[evidence.commands]]\nid = "a"\ncommand = ["x"]\nrequire = true',
            "[1].require: unknown key; the nearest is `required`",
        ),
        ('[[evidence.commands]]\nid = "a"\ncommand = ["x"]\n' * 2, "the id 'a' is used twice"),
        (OWN_RULE + 'match = ["deploy all"]', "match: the pattern of no-sync does not match 'deploy all'"),
        (
            OWN_RULE + 'match = ["deploy sync"]\nnot_match = ["cd x && deploy sync"]',
            "not_match: the pattern of no-sync matches",
        ),
        (OWN_RULE.replace("^", "(") + 'match = ["x"]', "pattern: not a regular expression"),
        ('\n\nmode = "observe', "not valid TOML"),
        (CLEAN.encode("utf-16"), "line 1 is not UTF-8"),
        pytest.param("#" * (2**20 + 1), "over the limit of 1 MiB", id="huge"),
    ],
)
def test_a_mistake_is_named_by_file_and_key(tmp_path, text, told):
    [problem] = load(tmp_path, text).problems
    assert problem.startswith(f"{tmp_path}/config.toml: ") and told in problem


def test_the_last_good_settings_stay_in_force_across_a_restart(tmp_path):
    daemon = ConfigSource(str(tmp_path), keeps_last_good=True)
    load(tmp_path, CLEAN, source=daemon)
    for source in (daemon, ConfigSource(str(tmp_path))):
        config = load(tmp_path, "mode = ", source=source)
        assert config.settings.mode == "observe" and "last good settings stay" in config.problems[0]
    (tmp_path / "config.toml").unlink()
    assert daemon.load({}).settings == Settings()
    assert "default settings stay" in load(tmp_path, "mode = ").problems[0]


def test_foreman_config_must_not_depend_on_the_working_directory(tmp_path, monkeypatch):
    (tmp_path / "other.toml").write_text(CLEAN)
    monkeypatch.chdir(tmp_path)
    assert (
        load(tmp_path, variables={"FOREMAN_CONFIG": "~/other.toml", "HOME": str(tmp_path)}).settings.mode == "observe"
    )
    relative = load(tmp_path, variables={"FOREMAN_CONFIG": "other.toml"})
    assert relative.settings.mode == "enforce" and "absolute path" in relative.problems[0]


def test_dotenv_lies_under_the_callers_variables(tmp_path):
    dotenv = (
        '\ufeffexport A=file # note\r\n\r\nB="${A}-${C}"\r\nFOREMAN_CONFIG=/x\r\nFOREMAN_HOOK_SESSION_TTL_SECONDS=60'
    )
    config = load(tmp_path, dotenv=dotenv, variables={"A": "mine", "C": "c"})
    assert config.variables == {"A": "mine", "B": "mine-c", "C": "c", "FOREMAN_HOOK_SESSION_TTL_SECONDS": "60"}
    assert (config.session_ttl, config.problems) == (60, ())


@pytest.mark.parametrize(
    ("dotenv", "told"),
    [
        ("A=1\n\nKEY: hunter2\n", ".env: line 3 is not NAME=value"),
        ("typesafe_api_key=hunter2", "write it as TYPESAFE_API_KEY"),
        ("KEY=hunter2".encode("utf-16"), ".env: line 1 is not UTF-8"),
        ("FOREMAN_HOOK_SESSION_TTL_SECONDS=1d", "expected a number of seconds above 0, got '1d'"),
    ],
)
def test_a_mistake_in_dotenv_is_named_without_its_value(tmp_path, dotenv, told):
    config = load(tmp_path, dotenv=dotenv)
    [problem] = config.problems
    assert told in problem and "hunter2" not in problem and config.session_ttl == DEFAULT_TTL


KEYS = st.sampled_from(
    [*Settings.model_fields, "guard.commands", "evidence.commands", "hooks.responsibilities.x", "rules.x"]
)
VALUES = st.sampled_from(["1", "nan", "true", '"x"', "[]", "[1]", "{}", "{a = 1}", "[{id = 1}]", "1979-05-27"])


@given(st.binary(max_size=40) | st.builds("{} = {}".format, KEYS, VALUES))
def test_any_file_gives_settings_or_a_line(tmp_path_factory, content):
    config = load(tmp_path_factory.mktemp("config"), content, content)
    assert all(problem.startswith("/") for problem in config.problems)


def test_a_change_applies_at_once_and_a_mistake_is_told_once(machine):
    agent = Agent(machine.hook, machine.repo())
    machine.configure('mode = "observe"\n')
    assert agent.bash("foremand stop") == {}
    machine.configure('mode = "enforec"\n')
    assert "config.toml: mode" in agent.prompt("Look around.")["system_message"]
    assert agent.prompt("Look around once more.") == {}
    assert agent.bash("foremand stop") == {}
    machine.configure('mode = "enforce"\n')
    assert agent.bash("foremand stop")["action"] == "block"
