"""Where a letter stands for a long flag. Elsewhere it means something else: `pnpm add -w` starts no watcher."""

from collections.abc import Sequence

# Each long flag's letter, and the commands in which it is that flag.
SHORT_FLAGS = {
    "--force": ("-f", "git, rm, cp, mv, ln, npm, docker rm, docker rmi, docker system, docker volume"),
    "--watch": (
        "-w",
        "tsc, vitest, vite, rollup, webpack, mocha, babel, sass, tailwindcss, kubectl get, pnpm build, pnpm test, "
        "yarn build, yarn test, pnpm run, yarn run, bun run",
    ),
    "--no-verify": ("-n", "git commit"),
    "--yes": ("-y", "npm, npx, yarn, apt, apt-get, conda, gh"),
    "--all": ("-a", "git commit, git stash, docker system, docker image"),
    "--interactive": ("-i", "git rebase, git add, git clean"),
    "--recursive": ("-r", "rm, cp, grep"),
    "--global": ("-g", "npm, pnpm, bun"),
}


def is_short_for(flag: str, words: Sequence[str], given: set[str]) -> bool:
    """Whether a command that begins with these words has the long flag by its letter."""
    letter, commands = SHORT_FLAGS.get(flag, ("", ""))
    return letter in given and any(each.split() == list(words[: len(each.split())]) for each in commands.split(", "))
