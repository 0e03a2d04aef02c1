import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.checks.commands import checks_of
from tests.judge.readers.checks.sampling import command

ANY = "lint? types? build? coverage?"


def checks(line):
    return checks_of(command(line))


@pytest.mark.parametrize(
    ("line", "tool", "kinds"),
    [
        ("ruff check --fix src", "ruff", "lint"),
        ("ruff format --check .", "ruff format", "lint"),
        ("python3 -m mypy --strict src", "mypy", "types"),
        ("node_modules/.bin/tsc --noEmit", "tsc", "types build"),
        ("yarn eslint src", "eslint", "lint"),
        ("cargo +nightly clippy -- -D warnings", "cargo clippy", "lint types? build?"),
        ("go vet ./...", "go vet", "lint types? build?"),
        ("go test -cover ./...", "go test", "build? types? coverage install?"),
        ("pytest --cov=src", "pytest", "coverage"),
        ("pytest", "pytest", "coverage?"),
        ("./mvnw -q clean verify", "mvnw verify", "build lint? types? coverage? install?"),
        ("make -C api lint", "make lint", "lint types?"),
        ("make -j4", "make", "build lint? types? coverage?"),
        ("make check", "make check", ANY),
        ("npm run ci", "npm run ci", ANY),
        ("tox", "tox", ANY),
        ("pixi run lint", "pixi lint", "lint types?"),
        ("npm run typecheck", "npm run typecheck", "types"),
        ("pnpm --filter web build", "pnpm run build", "build types? lint?"),
        ("bash scripts/deploy.sh", "scripts/deploy.sh", "deploy build?"),
        ("pre-commit run --all-files", "pre-commit run", "lint types?"),
        ("npm ci", "npm ci", "install"),
        ("python -m pip install httpx", "pip install", "install"),
        ("vercel --prod", "vercel", "deploy"),
        ("kubectl -n shop apply -f app.yaml", "kubectl apply", "deploy"),
    ],
)
def test_a_command_is_read_as_its_checks(line, tool, kinds):
    found = checks(line)
    assert " ".join(check.kind + "?" * check.maybe for check in found) == kinds
    assert {check.tool for check in found} == {tool}


@pytest.mark.parametrize(
    "line",
    [
        "ruff format .",
        "black src",
        "prettier --write .",
        "ruff --version",
        "mypy --help",
        "tsc --init",
        "tsc --watch",
        "kubectl apply --dry-run=client -f app.yaml",
        "pip install --dry-run httpx",
        "make -n build",
        "make clean",
        "npm run dev",
        "npm view eslint",
        "vercel env ls",
        "cat build.sh",
        "python analyze.py",
        "./build_vocab.sh",
        "echo ruff check",
    ],
)
def test_other_commands_are_no_checks(line):
    assert checks(line) == ()


def test_targets_are_operands_and_not_the_values_of_options():
    [check] = checks("ruff check --select E --fix src tests/a.py")
    assert (check.targets, check.fixes) == (("src", "tests/a.py"), True)
    assert checks("ruff check .")[0].targets == ()


@given(
    st.lists(
        st.sampled_from(["python", "-m", "npm", "run", "make", "lint", "tsc", "yarn", "", "-", "./a", "@"]), min_size=1
    )
)
def test_any_words_give_at_most_one_check_of_a_kind(words):
    kinds = [check.kind for check in checks(shlex.join(words))]
    assert len(kinds) == len(set(kinds))
