import json
import shlex
import sys

import pytest

from foreman_daemon.hosts.bridges import Bridge, bridge_path
from tests.support.machine import BIN, put

FILES = {
    "pi": ".pi/agent/settings.json",
    "codex": ".codex/hooks.json",
    "claude": ".claude/settings.json",
    "deepagents": ".deepagents/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".copilot/hooks/foreman.json",
}
OWN = {"hooks": [{"type": "command", "command": "say done"}]}
FULL = {"theme": "dünn", "hooks": {"Stop": [OWN], "Notification": [OWN]}, "extensions": ["own.js"]}
SAVED = {
    "indented": json.dumps(FULL, indent=4) + "\n",
    "one line": json.dumps(FULL, ensure_ascii=False),
    "windows": "\ufeff" + json.dumps(FULL, indent="\t").replace("\n", "\r\n"),
    "comments": '// mine\n{\n  "hooks": { /* none yet */ },\n  "theme": "dark" // easy on the eyes\n}\n',
    "empty parts": '{"hooks": {"Stop": [ ]}, "extensions": [\n], "packages": []}',
    "empty object": "{ }",
    "blank": "\n",
}


def settings(machine, host):
    return json.loads((machine.home / FILES[host]).read_text())


def run_by(handler):
    """Without the test for the package's presence."""
    return handler["command"].rpartition(" exec ")[2].partition("; ")[0]


def command(*words):
    return shlex.join([sys.executable, str(BIN / "foreman"), "hook", "--client", *map(str, words)])


@pytest.mark.parametrize("host", FILES)
@pytest.mark.parametrize("form", SAVED)
def test_install_repeats_and_uninstall_gives_back_the_same_bytes(bare, foremand, host, form):
    put(bare.home, {FILES[host]: SAVED[form]})
    path = bare.home / FILES[host]
    path.chmod(0o640)
    foremand("install", host)
    installed = path.read_bytes(), path.stat().st_ino
    assert str(bridge_path(Bridge.PI) if host == "pi" else BIN / "foreman").encode() in installed[0]
    assert "already installed" in foremand("install", host)
    assert (path.read_bytes(), path.stat().st_ino) == installed
    foremand("uninstall", host)
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (SAVED[form].encode(), 0o640)


def test_uninstall_removes_the_files_and_folders_that_install_made(bare, foremand):
    before = set(bare.home.rglob("*"))
    foremand("install", *FILES, "opencode")
    foremand("uninstall")
    assert set(bare.home.rglob("*")) - before == {bare.data}


def test_what_the_user_changed_in_between_stays(bare, foremand):
    path = bare.home / FILES["claude"]
    foremand("install", "claude")
    changed = settings(bare, "claude") | {"model": "big"}
    changed["hooks"]["Stop"].append(OWN)
    path.write_text(json.dumps(changed, indent=2))
    foremand("uninstall", "claude")
    assert path.read_text() == json.dumps({"hooks": {"Stop": [OWN]}, "model": "big"}, indent=2)


@pytest.mark.parametrize(
    ("host", "closed"), [("codex", "onFailure"), ("claude", "onFailure"), ("deepagents", "onError")]
)
def test_only_the_hook_before_a_tool_fails_closed(bare, foremand, host, closed):
    foremand("install", host)
    handlers = {event: groups[0]["hooks"][0] for event, groups in settings(bare, host)["hooks"].items()}
    assert [event for event, handler in handlers.items() if closed in handler] == ["PreToolUse"]
    assert {run_by(handler) for handler in handlers.values()} == {command(host)}
    assert ("PostToolUseFailure" in handlers) == (host != "codex")
    assert handlers["SessionEnd"]["timeout"] == 3 and handlers["Stop"]["timeout"] > 600


@pytest.mark.parametrize("host", ["codex", "claude", "deepagents", "gemini", "copilot"])
@pytest.mark.parametrize("missing", ["/bin/foreman", "/bin/python"])
def test_without_the_package_a_hook_lets_its_host_go_on_and_says_what_to_do(bare, foremand, host, missing):
    foremand("install", host)
    handler = settings(bare, host)["hooks"]["BeforeTool" if host == "gemini" else "PreToolUse"][0]["hooks"][0]
    argv = handler.get("argv", ["/bin/sh", "-c", handler["command"]])
    gone = [word.replace(missing, f"/gone{missing}") for word in argv]
    answer = json.loads(bare.out(*gone, stdin="x" * 2**20))
    assert list(answer) == ["systemMessage"] and f"foremand install {host}" in answer["systemMessage"]


def test_the_hooks_of_the_first_release_are_upgraded_in_place(bare, foremand):
    events = ("SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "Stop")
    old = {"hooks": [{"type": "command", "command": command("claude"), "timeout": 120}]}
    put(bare.home, {FILES["claude"]: json.dumps({"hooks": {event: [old] for event in (*events, "SessionEnd")}})})
    foremand("install", "claude")
    hooks = settings(bare, "claude")["hooks"]
    assert "Interrupt" in hooks and all(len(groups) == 1 and groups != [old] for groups in hooks.values())
    assert "already installed" in foremand("install", "claude")


def test_a_foreman_core_entry_is_upgraded_where_it_stands_with_its_data_directory(bare, foremand):
    old = {"hooks": [{"type": "command", "command": "foreman hook --data-dir '/srv/my data'"}]}
    ruby = {"hooks": [{"type": "command", "command": "foreman start && foreman hook"}]}
    hooks = {"Stop": [old, OWN, old], "PreToolUse": [old | {"matcher": "Bash"}, ruby]}
    put(bare.home, {FILES["codex"]: json.dumps({"hooks": hooks})})
    assert "/hooks" in foremand("install", "codex")
    hooks = settings(bare, "codex")["hooks"]
    ours = command("codex", "--data-dir", "/srv/my data")
    assert [run_by(group["hooks"][0]) for group in hooks["Stop"]] == [ours, "say done"]
    assert hooks["PreToolUse"][0] == ruby and [list(group) for group in hooks["PreToolUse"]] == [["hooks"]] * 2


def test_a_trusted_codex_hook_keeps_its_index(bare, foremand):
    path = bare.home / FILES["codex"]
    put(bare.home, {FILES["codex"]: json.dumps({"hooks": {"Stop": [OWN]}})})
    foremand("install", "codex")
    changed = settings(bare, "codex")
    changed["hooks"]["Stop"].append(OWN)
    trust = f'[hooks.state."{path}:stop:2:0"]\ntrusted_hash = "sha256:0"\n'
    put(bare.home, {FILES["codex"]: json.dumps(changed), ".codex/config.toml": trust})
    foremand("uninstall", "codex")
    assert settings(bare, "codex") == {"hooks": {"Stop": [OWN, {"hooks": []}, OWN]}}
    assert (bare.home / ".codex/config.toml").read_text() == trust


@pytest.mark.parametrize(
    ("host", "text", "told"),
    [
        ("pi", "// mine\n{}", "because it has comments"),
        ("pi", '{"packages": ["npm:foreman-pi"]}', "a second time"),
        ("gemini", '{"hooksConfig": {"enabled": false}}', "hooksConfig.enabled"),
        ("gemini", '{"hooksConfig": {"disabled": ["foreman"]}}', "hooksConfig.disabled"),
        ("copilot", '{"disableAllHooks": true}', "disableAllHooks"),
        ("codex", "\ufeff{}", "byte order mark"),
        ("claude", '{"disableAllHooks": true}', "disableAllHooks"),
        ("claude", '{"hooks": {"Stop": [{"hooks": [{"command": "say"}]}]}}', "hooks.Stop[0]"),
    ],
)
def test_install_tells_what_in_the_users_settings_would_undo_it(bare, foremand, host, text, told):
    assert told not in foremand("install", host)
    put(bare.home, {FILES[host]: text})
    assert told in foremand("install", host)


def test_a_symbolic_link_is_written_through(bare, foremand):
    put(bare.home, {"dotfiles/claude.json": "{}", ".claude/other": ""})
    link = bare.home / FILES["claude"]
    link.symlink_to("../dotfiles/claude.json")
    foremand("install", "claude")
    assert link.is_symlink() and "PreToolUse" in (bare.home / "dotfiles/claude.json").read_text()
    foremand("uninstall", "claude")
    assert link.is_symlink() and link.read_text() == "{}"


def test_a_dry_run_shows_the_change_and_writes_nothing(bare, foremand):
    before = set(bare.home.rglob("*"))
    assert '+    "PreToolUse": [' in foremand("install", "codex", "--dry-run")
    (report,) = json.loads(foremand("install", "codex", "--dry-run", "--json"))["hosts"]
    assert report["changed"] and command("codex") in report["diff"]
    assert set(bare.home.rglob("*")) == before


@pytest.mark.parametrize("text", ['{"a": 1,\n}', '{"hooks": []}', '{"hooks": null}', '{"hooks": {"Stop": {}}}', "[]"])
def test_a_file_that_cannot_be_read_is_left_alone_and_other_hosts_go_on(bare, foremand, text):
    put(bare.home, {FILES["codex"]: text, FILES["claude"]: "{}"})
    assert str(bare.home / FILES["codex"]) in foremand("install", status=1)
    assert (bare.home / FILES["codex"]).read_text() == text
    assert "hooks" in settings(bare, "claude") and not (bare.home / ".pi").exists()


@pytest.mark.parametrize(
    ("words", "cause"), [([], "found no host"), (["vim"], "unknown host"), (["codex", "--crew"], "is for Pi")]
)
def test_a_wrong_request_is_one_line(bare, words, cause):
    done = bare.run("foremand", "install", *words)
    assert done.returncode == 1 and cause in done.stderr and done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("host", "variable"),
    [
        ("pi", "PI_CODING_AGENT_DIR"),
        ("codex", "CODEX_HOME"),
        ("claude", "CLAUDE_CONFIG_DIR"),
        ("deepagents", "DEEPAGENTS_HOME"),
        ("gemini", "GEMINI_CLI_HOME"),
        ("copilot", "COPILOT_HOME"),
        ("opencode", "XDG_CONFIG_HOME"),
    ],
)
def test_a_moved_host_and_a_chosen_data_directory(bare, foremand, host, variable):
    moved, data = bare.home / "my agent", bare.home / "my data"
    bare.env[variable] = str(moved)
    foremand("install", host, "--data-dir", data)
    assert str(data) in "".join(file.read_text() for file in moved.rglob("*") if file.is_file())
    assert "already installed" in foremand("install", host)
    foremand("uninstall", host)
    assert not moved.exists()


def test_under_a_path_with_a_space_the_interpreter_is_named(bare, foremand, monkeypatch):
    (bare.home / "my env").symlink_to(BIN.parent)
    monkeypatch.setattr(sys, "executable", str(bare.home / "my env/bin/python"))
    foremand("install", "claude")
    (group,) = settings(bare, "claude")["hooks"]["Stop"]
    assert shlex.split(group["hooks"][0]["command"].partition(" exec ")[2])[0] == sys.executable
    assert "already installed" in foremand("install", "claude")


def test_the_crew_is_added_kept_and_removed_by_itself(bare, foremand):
    both = [str(bridge_path(Bridge.PI)), str(bridge_path(Bridge.CREW))]
    put(bare.home, {FILES["pi"]: '{"extensions": ["/gone/foreman_daemon/bridges/pi.js"]}'})
    foremand("install", "pi", "--crew")
    foremand("install", "pi")
    assert settings(bare, "pi") == {"extensions": both}
    foremand("uninstall", "--crew")
    assert settings(bare, "pi") == {"extensions": both[:1]}


@pytest.mark.parametrize(("version", "takes_them"), [("2.1.77", False), ("2.1.101", True)])
def test_an_old_claude_code_gets_no_event_that_it_would_reject(bare, foremand, version, takes_them):
    foremand("install", "claude")
    put(bare.home, {"bin/claude": f"#!/bin/sh\necho '{version} (Claude Code)'\n"})
    (bare.home / "bin/claude").chmod(0o755)
    assert ("may ignore all of" in bare.run("foremand", "doctor").stdout) != takes_them
    bare.out("foremand", "install", "claude")
    hooks = json.loads((bare.home / ".claude/settings.json").read_text())["hooks"]
    assert "Notification" in hooks and ("StopFailure" in hooks) == ("Interrupt" in hooks) == takes_them
