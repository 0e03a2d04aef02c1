import json
import sqlite3
import sys

from tests.support.machine import put


def doctor(machine, **options):
    """What is not ok, by name and status."""
    done = machine.run("foremand", "doctor", "--json", **options)
    report = json.loads(done.stdout)
    assert done.returncode == (0 if report["ok"] else 1)
    found = {}
    for check in report["checks"]:
        assert bool(check["fix"]) == (check["status"] != "ok")
        if check["fix"]:
            key = check["name"], check["status"]
            found[key] = f"{found.get(key, '')}{check['detail']} {check['fix']}\n"
    return found


def test_a_sound_installation_has_no_fault_and_gains_no_session(bare, foremand):
    foremand("install", "pi", "claude", "deepagents", "gemini", "copilot", "opencode")
    said = bare.out("foremand", "doctor")
    assert {line.split()[0] for line in said.splitlines() if line} == {"ok", "No"}, said
    assert "round trip" in said and "\x1b" not in said
    assert bare.status()["sessions"] == []


def test_hooks_that_run_the_shim_by_itself_work_and_are_only_outdated(bare, foremand):
    foremand("install", "claude")
    hooks = bare.home / ".claude/settings.json"
    hooks.write_text(hooks.read_text().replace(f"exec {sys.executable} ", "exec "))
    assert list(doctor(bare)) == [("claude", "warning")]


def test_old_hooks_are_only_outdated_and_a_projects_copy_is_a_fault(bare, foremand):
    foremand("install", "claude")
    hooks = json.loads((bare.home / ".claude/settings.json").read_text())
    del hooks["hooks"]["Interrupt"]
    copy = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "foreman hook --client claude"}]}]}}
    put(bare.home, {".claude/settings.json": json.dumps(hooks), "shop/.claude/settings.local.json": json.dumps(copy)})
    found = doctor(bare, cwd=bare.home / "shop")
    assert "foremand install claude" in found["claude", "warning"]
    [fault] = found["claude", "fault"].splitlines()
    assert "settings.local.json has the hook too, so it runs twice for Stop" in fault


def test_each_fault_is_named_with_its_fix(bare, foremand):
    foremand("install", "codex", "claude", "deepagents")
    foremand("pause")
    foremand("pause", "--repo", str(bare.home), "--for", "1h")
    bare.configure("mode = 'strict'\n")
    hooks = json.loads((bare.home / ".deepagents/hooks.json").read_text())
    del hooks["hooks"]["Stop"]
    hooks["hooks"]["PreToolUse"][0]["hooks"][0]["command"] = "/gone/foreman hook --client deepagents"
    files = {
        ".pi/agent/settings.json": '{"extensions": ["/gone/foreman_daemon/bridges/pi.js"]}',
        ".deepagents/hooks.json": json.dumps(hooks),
        ".foreman/foremand.db.corrupt-1": "",
        "project/.claude/settings.json": '{"disableAllHooks": true}',
        "gems/foreman": "#!/bin/sh\n",
    }
    put(bare.home, files)
    (bare.home / "gems/foreman").chmod(0o755)
    bare.data.chmod(0o755)
    found = doctor(bare, cwd=bare.home / "project", env={"PATH": f"{bare.home}/gems:{bare.env['PATH']}"})
    expected = {
        ("PATH", "warning"): ["gems/foreman"],
        ("data", "fault"): ["chmod 700"],
        ("paused", "fault"): ["foremand resume"],
        ("paused", "warning"): [f"foremand resume --repo {bare.home}"],
        ("settings", "fault"): ["mode", "corrupt-1"],
        ("pi", "fault"): ["vanished", "foremand install pi"],
        ("codex", "fault"): ["does not trust", "/hooks"],
        ("claude", "fault"): ["disableAllHooks"],
        ("deepagents", "fault"): ["lacks the hook for Stop", "/gone/foreman"],
    }
    assert found.keys() == expected.keys()
    assert [word for key, words in expected.items() for word in words if word not in found[key]] == []


def test_a_broken_part_does_not_hide_the_others(bare):
    old = {"hooks": [{"type": "command", "command": "foreman hook --client deepagents"}]}
    files = {".claude/settings.json": "{", ".codex/config.toml": "", ".foreman": "not a folder"}
    put(bare.home, files | {".deepagents/hooks.json": json.dumps({"hooks": {"Stop": [old, old]}})})
    found = doctor(bare)
    assert "line 1" in found["claude", "fault"] and "not supervised" in found["codex", "warning"]
    assert "twice" in found["deepagents", "fault"] and ("daemon", "fault") in found


def test_a_host_or_library_that_is_too_old_is_named(bare, foremand, monkeypatch):
    foremand("install", "pi")
    durable = "app/node_modules/@earendil-works/pi-durable/package.json"
    for pi, library, faults in (("1.0.3", "1.4.0", {"pi", "pi-durable"}), ("1.0.10", "1.5.0", set())):
        files = {"bin/pi": f"#!/bin/sh\necho {pi}\n", durable: json.dumps({"version": library}), "app/src/a.js": ""}
        put(bare.home, files)
        (bare.home / "bin/pi").chmod(0o755)
        found = doctor(bare, cwd=bare.home / "app/src")
        assert {name for (name, _), said in found.items() if "is too old" in said} == faults
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 29, 0))
    assert foremand("doctor", status=1).count("needs 3.30 or later") == 1
    bare.out("foremand", "stop")
    assert "needs 3.30 or later" in foremand("status", "--json")


def test_the_published_bridge_counts_as_wiring_if_it_finds_our_shim(bare):
    settings = {"packages": [{"source": "npm:@thruwire/foreman-pi@0.1.0"}]}
    put(bare.home, {".pi/agent/settings.json": json.dumps(settings), "gems/foreman": "#!/bin/sh\n"})
    assert doctor(bare) == {}
    (bare.home / "gems/foreman").chmod(0o755)
    assert "gems/foreman" in doctor(bare, env={"PATH": f"{bare.home}/gems:{bare.env['PATH']}"})["pi", "fault"]
