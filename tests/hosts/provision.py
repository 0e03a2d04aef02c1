"""Installs into the ignored .tools/ the real hosts, at the versions that docs/hosts.md names, and real test runners.

It can be repeated.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TOOLS = Path(__file__).parents[2] / ".tools"
NPM_PACKAGES = ("@openai/codex@0.177.3", "@anthropic-ai/claude-code@2.1.358")
MORE_NPM_PACKAGES = ("@google/gemini-cli@0.72.0", "@github/copilot@1.0.102", "opencode-ai@1.19.5")
DCODE_PACKAGE = "deepagents-code==0.1.88"
NPM_HOSTS, MORE_NPM_HOSTS, DCODE_HOME = TOOLS / "hosts", TOOLS / "more-hosts", TOOLS / "dcode"
PROGRAMS = {
    "codex": NPM_HOSTS / "node_modules/.bin/codex",
    "claude": NPM_HOSTS / "node_modules/.bin/claude",
    "dcode": DCODE_HOME / "bin/dcode",
    **{name: MORE_NPM_HOSTS / "node_modules/.bin" / name for name in ("gemini", "copilot", "opencode")},
}
VITEST, WHEELS, COMPILERS = TOOLS / "vitest", TOOLS / "wheels", TOOLS / "compilers"
GH, LINTERS, PRE_COMMIT = TOOLS / "gh", TOOLS / "linters", TOOLS / "pre-commit"
PRE_COMMIT_PACKAGE = "pre-commit==4.7.0"
VITEST_PACKAGES = ("vitest@3.2.4", "vite@6.3.6")
WHEEL_PACKAGES = ("pytest==8.4.2", "setuptools==80.9.0")
COPILOT_VARIABLES = {
    "COPILOT_OFFLINE": "true",
    "COPILOT_AUTO_UPDATE": "false",
    "COPILOT_PKG_CACHE_HOME": str(MORE_NPM_HOSTS / "copilot-cache"),  # Or each new home gets 235 MB.
}


def run(*argv):
    subprocess.run([str(word) for word in argv], check=True)


def provide(folder, wanted, install):
    stamp = folder / ".installed"
    if not stamp.exists() or stamp.read_text() != wanted:
        print(f"Installing {wanted} into {folder}", flush=True)
        install()
        stamp.write_text(wanted)


def provide_from_npm(folder, packages):
    argv = ("npm", "install", "--prefix", folder, "--no-audit", "--no-fund", "--loglevel=error", *packages)
    provide(folder, " ".join(packages), lambda: run(*argv))


def install_from_conda(folder, *packages):
    where = ("--root-prefix", TOOLS / "mamba", "--prefix", folder)
    run("micromamba", "create", "-yq", *where, "--override-channels", "-c", "conda-forge", *packages)


def provide_test_runners():
    provide_from_npm(VITEST, VITEST_PACKAGES)
    download = (sys.executable, "-m", "pip", "download", "--quiet", "--dest", WHEELS, *WHEEL_PACKAGES)
    provide(WHEELS, " ".join(WHEEL_PACKAGES), lambda: run(*download))
    if missing := [package for name, package in {"go": "go-nocgo", "cargo": "rust"}.items() if not shutil.which(name)]:
        try:
            provide(COMPILERS, " ".join(missing), lambda: install_from_conda(COMPILERS, *missing))
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"Without micromamba, the trials that need {missing} will be skipped: {error}", file=sys.stderr)


def provide_from_conda(folder, *packages):
    try:
        provide(folder, " ".join(packages), lambda: install_from_conda(folder, *packages))
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Without micromamba, the tests that need `{packages[0]}` will be skipped: {error}", file=sys.stderr)


def install_pre_commit():
    run(sys.executable, "-m", "venv", PRE_COMMIT)
    run(PRE_COMMIT / "bin/python", "-m", "pip", "install", "--quiet", PRE_COMMIT_PACKAGE)


def unpack_copilot():
    """It does so at its first start. Tests that run side by side would each begin."""
    with tempfile.TemporaryDirectory() as home:
        variables = {"PATH": os.environ["PATH"], "HOME": home, **COPILOT_VARIABLES}
        subprocess.run([PROGRAMS["copilot"], "--help"], env=variables, stdout=subprocess.DEVNULL, check=True)


def install_dcode():
    """Deep Agents needs Python 3.12."""
    shutil.rmtree(DCODE_HOME, ignore_errors=True)
    if sys.version_info >= (3, 12):
        run(sys.executable, "-m", "venv", DCODE_HOME)
    else:
        install_from_conda(DCODE_HOME, "python=3.12", "pip")
    run(DCODE_HOME / "bin/python", "-m", "pip", "install", "--quiet", "--no-compile", DCODE_PACKAGE)


def main():
    provide_test_runners()
    provide_from_conda(GH, "gh")
    provide_from_conda(LINTERS, "actionlint", "shellcheck")
    provide(PRE_COMMIT, PRE_COMMIT_PACKAGE, install_pre_commit)
    provide_from_npm(NPM_HOSTS, NPM_PACKAGES)
    provide_from_npm(MORE_NPM_HOSTS, MORE_NPM_PACKAGES)
    unpack_copilot()
    try:
        provide(DCODE_HOME, DCODE_PACKAGE, install_dcode)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"Deep Agents needs Python 3.12 or micromamba, and its tests will be skipped: {error}", file=sys.stderr)


if __name__ == "__main__":
    main()
