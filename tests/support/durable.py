"""The real Pi Durable harness, in an application that has installed the bridges as a package."""

import json
import shutil
from pathlib import Path

from foreman_daemon.core.shipped import shipped
from tests.support.pi import NODE_MODULES, Rpc

PACKAGE = "foreman-daemon-bridges"


class Durable(Rpc):
    """Another one with the same `cwd` and `storage` reopens that storage. Use it in a `with`."""

    def __init__(self, machine, model, cwd, bridge=f"{PACKAGE}/durable", storage="storage.sqlite", **options):
        app = machine.home / "app"
        if not app.exists():
            shutil.copytree(shipped("bridges"), app / "node_modules" / PACKAGE, ignore=lambda *_: ["node_modules"])
            (app / "node_modules" / "@earendil-works").symlink_to(NODE_MODULES / "@earendil-works")
            shutil.copy(Path(__file__).with_name("durable_app.mjs"), app)
        self.storage = app / f"{cwd.name}-{storage}"
        setup = {"bridge": bridge, "storage": str(self.storage), "modelUrl": model.url, "options": options}
        super().__init__(["node", "--no-warnings", app / "durable_app.mjs", json.dumps(setup)], cwd, machine.env)

    def submit(self, content, **draft):
        """The id of the submission."""
        return self.ask("submit", draft={"content": content, **draft})["id"]

    def outcome(self, submission):
        """`done`, or why it went unanswered."""
        settled = self.wait("settled", id=submission)
        return settled.get("reason", settled["status"])

    def run(self, content, **draft):
        return self.outcome(self.submit(content, **draft))

    def resume(self, submission):
        self.ask("follow", id=submission)
        return self.outcome(submission)

    def entries(self, kind):
        return [entry for entry in self.ask("entries")["entries"] if entry["kind"] == kind]
