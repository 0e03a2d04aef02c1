"""Installs the real hosts into the ignored .tools/, at the versions that docs/hosts.md names. It can be repeated."""

import shutil
import subprocess
import sys
from pathlib import Path

TOOLS = Path(__file__).parents[2] / ".tools"
NPM_PACKAGES = ("@openai/codex@0.177.3", "@anthropic-ai/claude-code@2.1.358")
DCODE_PACKAGE = "deepagents-code==0.1.88"
NPM_HOSTS, DCODE_HOME = TOOLS / "hosts", TOOLS / "dcode"
PROGRAMS = {
    "codex": NPM_HOSTS / "node_modules/.bin/codex",
    "claude": NPM_HOSTS / "node_modules/.bin/claude",
    "dcode": DCODE_HOME / "bin/dcode",
}


def run(*argv):
    subprocess.run([str(word) for word in argv], check=True)


def provide(folder, wanted, install):
    stamp = folder / ".installed"
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing {wanted} into {folder}", flush=True)
        install()
        stamp.write_text(wanted)


def install_npm_hosts():
    run("npm", "install", "--prefix", NPM_HOSTS, "--no-audit", "--no-fund", "--loglevel=error", *NPM_PACKAGES)


def install_dcode():
    """Deep Agents needs Python 3.12."""
    shutil.rmtree(DCODE_HOME, ignore_errors=True)
    if sys.version_info >= (3, 12):
        run(sys.executable, "-m", "venv", DCODE_HOME)
    else:
        where = ("--root-prefix", TOOLS / "mamba", "--prefix", DCODE_HOME)
        run("micromamba", "create", "-yq", *where, "--override-channels", "-c", "conda-forge", "python=3.12", "pip")
    run(DCODE_HOME / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile", DCODE_PACKAGE)


def main():
    provide(NPM_HOSTS, " ".join(NPM_PACKAGES), install_npm_hosts)
    try:
        provide(DCODE_HOME, DCODE_PACKAGE, install_dcode)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Deep Agents needs Python 3.12 or micromamba, and its tests will be skipped: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
