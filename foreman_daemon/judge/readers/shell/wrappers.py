"""Programs that only run another one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from foreman_daemon.core.script import Word, program_name
from foreman_daemon.judge.readers.shell.limits import TooComplex
from foreman_daemon.judge.readers.shell.options import read_options


@dataclass(frozen=True, slots=True)
class Wrapper:
    valued: str = ""  # Its options that take a value.
    operands: int = 0  # Its own, before the command.
    chdir: str = ""  # Its options that change the directory.
    inert: str = ""  # Its options with which it runs nothing.


_UV = Wrapper(
    "--with --with-requirements --with-editable --python -p --project --directory --extra --group --package --from "
    "--env-file --index --index-url --only-group --no-group",
    chdir="--directory",
)
_NPX = Wrapper("-p --package -w --workspace")
_CONDA = Wrapper("-n --name -p --prefix --cwd", chdir="--cwd")
_PLAIN = (
    "builtin|nohup|setsid|busybox|unbuffer|chronic|cross-env|bundle exec|poetry run|pipenv run|pdm run|"
    "noglob|nocorrect|-|mise x|composer exec|rtk|rtk proxy|rtk test|rtk err|"
    "hatch run|rye run|pipx run|pixi run|pnpm exec|pnpm dlx|yarn exec|yarn dlx|bun x|mise exec|doppler run|op run"
)
_WRAPPERS = {
    **dict.fromkeys(_PLAIN.split("|"), Wrapper()),
    **dict.fromkeys(("uv run", "uvx"), _UV),
    **dict.fromkeys(("npx", "bunx", "pnpx", "npm exec"), _NPX),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), _CONDA),
    "timeout": Wrapper("-s --signal -k --kill-after", operands=1),
    "xcrun": Wrapper("-sdk --sdk -toolchain --toolchain", inert="-f --find"),
    "arch": Wrapper("-arch"),
    "caffeinate": Wrapper("-t -w"),
    "taskpolicy": Wrapper("-c -d -g -t -l"),
    "sandbox-exec": Wrapper("-f -n -p -D"),
    "repeat": Wrapper(operands=1),
    "sudo": Wrapper("-u --user -g --group -h -p -C -D --chdir -R -T -U", chdir="-D --chdir", inert="-l -v"),
    "doas": Wrapper("-u -C"),
    "env": Wrapper("-u --unset -C --chdir -P", chdir="-C --chdir"),
    "command": Wrapper(inert="-v -V"),
    "exec": Wrapper("-a"),
    "time": Wrapper("-f --format -o --output"),
    "nice": Wrapper("-n --adjustment"),
    "ionice": Wrapper("-c -n"),
    "stdbuf": Wrapper("-i -o -e"),
    "taskset": Wrapper(operands=1),
    "flock": Wrapper("-w --timeout -E", operands=1),
    "xvfb-run": Wrapper("-s --server-args -n -e -f"),
    "dotenv": Wrapper("-e -f -v -c"),
    "direnv exec": Wrapper(operands=1),
}
_CONTAINER = Wrapper(
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --entrypoint --mount "
    "--platform --index -m --memory --cpus",
    operands=1,
)
_KUBECTL = Wrapper("-n --namespace -c --container --context", operands=1)
_ELSEWHERE = {
    "ssh": ("", Wrapper("-p -i -o -l -F -J -L -R -D -b -c -E -S", operands=1)),
    **dict.fromkeys(("docker", "podman", "docker-compose"), ("exec run", _CONTAINER)),
    **dict.fromkeys(("kubectl", "oc"), ("exec", _KUBECTL)),
    **dict.fromkeys(("heroku", "railway"), ("run", Wrapper("-a --app -e --environment -s --service"))),
}
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=")
SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "ash"})
MOST_WRAPPERS = 16


@dataclass(slots=True)
class Unwrapped:
    argv: Sequence[Word]
    assignments: dict[str, str] = field(default_factory=dict)
    chdir: Word | None = None


def unwrap(argv: Sequence[Word]) -> Unwrapped:
    found = Unwrapped(argv)
    for _ in range(MOST_WRAPPERS):
        name = program_name(found.argv[0]) if found.argv else ""
        length = 2 if found.argv[1:] and f"{name} {found.argv[1]}" in _WRAPPERS else 1
        wrapper = _WRAPPERS.get(name if length == 1 else f"{name} {found.argv[1]}")
        if wrapper is None:
            break
        options = read_options(found.argv[length:], wrapper.valued, in_front=True)
        rest = options.operands[wrapper.operands :]
        start = next((n for n, word in enumerate(rest) if word != "--" and not _ASSIGNMENT.match(word)), None)
        if start is None or options.has(wrapper.inert):
            break
        found.assignments.update(word.partition("=")[::2] for word in rest[:start] if word != "--")
        found.argv, found.chdir = rest[start:], options.value(wrapper.chdir) or found.chdir
        if name == "noglob":
            found.argv = [Word(word) if word.pattern else word for word in found.argv]
    else:
        raise TooComplex
    return found


def run_elsewhere(program: str, argv: Sequence[Word]) -> Sequence[Word]:
    """The command that `ssh`, `docker exec` and their kin run."""
    if program not in _ELSEWHERE:
        return ()
    verbs, wrapper = _ELSEWHERE[program]
    start = next((index for index, word in enumerate(argv[:8]) if word in verbs.split()), None) if verbs else 0
    if start is None:
        return ()
    rest = read_options(argv[start + 1 :], wrapper.valued, in_front=True).operands[wrapper.operands :]
    return read_options(rest, wrapper.valued, in_front=True).operands
