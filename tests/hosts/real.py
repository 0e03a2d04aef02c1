"""The real hosts on a `Machine`, each talking to a scripted model on loopback with a made-up key."""

import json
import subprocess
import urllib.request
from contextlib import chdir, contextmanager

from foreman_daemon.hosts.codex.wiring import ask_codex
from tests.hosts.models import GeminiModel, HostModel, ToolModel
from tests.hosts.provision import COPILOT_VARIABLES, PROGRAMS
from tests.support.machine import put
from tests.support.model import ScriptedModel, call

PATIENCE = 300


class RealHost:
    dialect = HostModel

    def __init__(self, machine, model):
        self.machine, self.model = machine, model
        machine.env["PATH"] += f":{machine.home}/bin"
        (machine.home / "bin").mkdir(exist_ok=True)
        (machine.home / "bin" / self.argv[0]).symlink_to(PROGRAMS[self.argv[0]])
        self.configure()

    def run(self, cwd, prompt, *replies):
        """One headless turn. `.heard` is the conversation as the model last saw it."""
        self.model.play(*replies)
        done = self.machine.run(*self.argv, stdin=prompt, cwd=cwd, timeout=PATIENCE)
        assert self.model.requests, done.stdout + done.stderr
        done.heard, done.requests = self.model.requests[-1].heard, len(self.model.requests)
        return done

    def trust(self, project):
        """The user's step, before the host loads a project's hooks."""

    def decisions(self):
        return self.machine.api().get("/v1/decisions")["decisions"]


class Codex(RealHost):
    client = "codex"
    argv = ("codex", "exec", "--skip-git-repo-check", "--sandbox", "danger-full-access")

    def configure(self):
        self.machine.env["MOCK_KEY"] = "made-up"
        config = f"""
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false
            features = {{ plugins = false, apps = false }}
            [model_providers.mock]
            name = "mock"
            base_url = "{self.model.url}"
            env_key = "MOCK_KEY"
            wire_api = "responses"
        """
        put(self.machine.home, {".codex/config.toml": config})

    def trust(self, project):
        with open(self.machine.home / ".codex/config.toml", "a") as config:
            config.write(f'\n[projects."{project}"]\ntrust_level = "trusted"\n')
        with chdir(project):
            self.trust_hooks()

    def trust_hooks(self):
        """The user's step: what /hooks writes."""
        with open(self.machine.home / ".codex/config.toml", "a") as config:
            for hook in (hook for hook in ask_codex(self.machine.env)["hooks"] if hook["trustStatus"] != "trusted"):
                config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    @staticmethod
    def bash(command):
        wait = {"yield_time_ms": PATIENCE * 1000}
        script = f"text(await tools.exec_command({json.dumps({'cmd': command, **wait})}))"
        return call("exec", input=f"// @exec: {json.dumps(wait)}\n{script}")

    @staticmethod
    def patch(body):
        return call("exec", input=f"text(await tools.apply_patch({json.dumps(body)}))")

    def write(self, path, line):
        return self.patch(f"*** Begin Patch\n*** Add File: {path}\n+{line}\n*** End Patch\n")


class Claude(RealHost):
    client = "claude"
    argv = ("claude", "-p", "--allowedTools", "Bash,Read,Edit,Write,Agent", "--permission-mode", "acceptEdits")

    def configure(self):
        self.machine.env |= {
            "ANTHROPIC_BASE_URL": self.model.url.removesuffix("/v1"),
            "ANTHROPIC_API_KEY": "made-up",
            "DISABLE_TELEMETRY": "1",
            "DISABLE_AUTOUPDATER": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": str(self.machine.home),
        }

    @staticmethod
    def bash(command):
        return call("Bash", command=command)

    @staticmethod
    def write(path, line):
        return call("Write", file_path=str(path), content=f"{line}\n")


class DeepAgents(RealHost):
    client, dialect = "deepagents", ScriptedModel
    argv = ("dcode", "--model", "openai:model", "--shell-allow-list", "all", "--no-mcp", "--no-interpreter", "--stdin")

    def configure(self):
        self.machine.env |= {
            "OPENAI_BASE_URL": self.model.url,
            "OPENAI_API_KEY": "made-up",
            "TMPDIR": str(self.machine.home),
            "DEEPAGENTS_CODE_OFFLINE": "1",
            "DEEPAGENTS_CODE_NO_UPDATE_CHECK": "1",
            "DEEPAGENTS_CODE_AUTO_UPDATE": "0",
            "DEEPAGENTS_CODE_PLUGIN_AUTO_UPDATE": "0",
            "DEEPAGENTS_CODE_PRICES_AUTO_UPDATE": "0",
            "DEEPAGENTS_CODE_OLLAMA_DISCOVERY": "0",
            "LANGGRAPH_NO_VERSION_CHECK": "1",
            "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        }
        config = "[models.providers.openai.params]\nuse_responses_api = false\n"
        put(self.machine.home, {".deepagents/config.toml": config})

    def trust(self, project):
        self.argv = (*self.argv, "--trust-project-hooks")

    @staticmethod
    def bash(command):
        return call("execute", command=command)


class Gemini(RealHost):
    client, dialect = "gemini", GeminiModel
    argv = ("gemini", "--yolo", "--model", "gemini-2.5-flash")

    def configure(self):
        self.machine.env |= {
            "GOOGLE_GEMINI_BASE_URL": self.model.url.removesuffix("/v1"),
            "GEMINI_API_KEY": "made-up",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",  # It would start a second time, with more memory.
            "TMPDIR": str(self.machine.root),
        }
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "tools": {"useRipgrep": False},  # It would download one.
            "model": {"disableLoopDetection": True},  # Its own would end a loop before ours.
        }
        put(self.machine.home, {".gemini/settings.json": json.dumps(settings)})

    @staticmethod
    def bash(command):
        return call("run_shell_command", command=command)

    @staticmethod
    def write(path, line):
        return call("write_file", file_path=str(path), content=f"{line}\n")

    @staticmethod
    def delegate(task):
        return call("invoke_agent", agent_name="generalist", prompt=task)


class Copilot(RealHost):
    client, dialect = "copilot", ToolModel
    argv = ("copilot", "--allow-all-tools", "--allow-all-paths", "--disable-builtin-mcps")

    def configure(self):
        self.machine.env |= {
            **COPILOT_VARIABLES,
            "COPILOT_PROVIDER_BASE_URL": self.model.url,
            "COPILOT_MODEL": "model",
            "COPILOT_ALLOW_ALL": "true",  # It trusts the folder, too.
            "TMPDIR": str(self.machine.root),
        }

    @staticmethod
    def bash(command):
        return call("bash", command=command, description="Run it", initial_wait=PATIENCE)

    @staticmethod
    def write(path, line):
        return call("create", path=str(path), file_text=f"{line}\n")

    @staticmethod
    def delegate(task):
        return call("task", name="tidy", description="Tidy", prompt=task, agent_type="general-purpose")


class OpenCode(RealHost):
    client, dialect = "opencode", ToolModel
    argv = ("opencode", "run")

    def configure(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "models": {"model": {}},
            "options": {"baseURL": self.model.url, "apiKey": "made-up"},
        }
        config = {"model": "mock/model", "permission": "allow", "share": "disabled", "provider": {"mock": provider}}
        self.machine.env |= {
            "OPENCODE_CONFIG_CONTENT": json.dumps(config | {"lsp": False, "formatter": False, "agent": {"other": {}}}),
            "OPENCODE_DISABLE_AUTOUPDATE": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1",
            "OPENCODE_DISABLE_LSP_DOWNLOAD": "1",
            "npm_config_offline": "true",
            "TMPDIR": str(self.machine.root),
        }

    @staticmethod
    def bash(command):
        return call("bash", command=command, description="Run it")

    @staticmethod
    def write(path, line):
        return call("write", filePath=str(path), content=f"{line}\n")

    @staticmethod
    def delegate(task):
        return call("task", description="Tidy", prompt=task, subagent_type="general")

    @contextmanager
    def serving(self, cwd):
        """Gives a function that runs a prompt in a new session."""
        argv, direct = (
            ("opencode", "serve", "--port", "0"),
            urllib.request.build_opener(urllib.request.ProxyHandler({})),
        )

        def post(route, body):
            request = urllib.request.Request(
                url + route, json.dumps(body).encode(), {"content-type": "application/json"}
            )
            with direct.open(request, timeout=PATIENCE) as answer:
                return json.load(answer)

        def ask(text):
            body = {"parts": [{"type": "text", "text": text}]}
            post(f"/session/{post('/session', {})['id']}/message", body)

        with subprocess.Popen(argv, env=self.machine.env, cwd=cwd, stdout=subprocess.PIPE, text=True) as server:
            try:
                url = next(line.split()[-1] for line in server.stdout if "http://127.0.0.1:" in line)
                yield ask
            finally:
                server.kill()
