"""A host that is too old is named when it starts. Each stands in for one by its package.json."""

import json

import pytest

from foreman_daemon.core.shipped import shipped
from tests.support.machine import put


def start(machine, package, version, file, code):
    app = f"import * as bridge from {json.dumps(str(shipped('bridges') / file))};\n{code}"
    manifest = f"node_modules/@earendil-works/{package}/package.json"
    put(machine.home, {"app/src/main.mjs": app, f"app/{manifest}": json.dumps({"version": version})})
    return machine.run("node", machine.home / "app/src/main.mjs")


@pytest.mark.parametrize(("version", "is_old"), [("1.4.9", True), ("1.5.0", False), ("1.10.0", False)])
def test_an_old_durable_is_refused_when_the_extension_is_made(machine, version, is_old):
    code = 'bridge.createForemanDurable({ sessionId: "s", cwd: "/", harness: () => ({}) });'
    done = start(machine, "pi-durable", version, "durable.js", code)
    assert (done.returncode != 0) == is_old
    assert (f"Pi Durable {version} is too old: foreman needs 1.5.0" in done.stderr) == is_old


@pytest.mark.parametrize(
    ("file", "words"), [("pi.js", "may go unchecked"), ("crew/index.js", "The crew is off"), ("crew/child.js", "Error")]
)
def test_an_old_pi_is_named(machine, file, words):
    code = """
        const ctx = { cwd: "/", sessionManager: { getSessionId: () => "s" } };
        bridge.default({ on: (name, handle) => name === "session_start" && handle({ type: name }, ctx) });
        process.exit();
    """
    said = start(machine, "pi-coding-agent", "1.0.3", file, code).stderr
    assert "Pi 1.0.3 is too old: foreman needs 1.0.4 or later" in said and words in said
