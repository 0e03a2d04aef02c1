import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreman_daemon.core.requirements import Requirement, When
from foreman_daemon.judge.readers.language import read_prompt
from foreman_daemon.judge.readers.language.requirements.stated import read_requirements
from tests.judge.readers.language.stories import lines, misread, pairs

STATED = pairs("""
    Always run `make lint`. => finish make lint
    Run `ruff check .` and `mypy src` before you finish. => finish ruff check .; finish mypy src
    **Always:**⏎⏎- Run `make lint` before considering work done => finish make lint
    Always run `npm run check` before every commit. => commit npm run check
    always run npm run lint before you commit => commit npm run lint
    Before opening a PR, make sure `cargo clippy -- -D warnings` passes. => push cargo clippy -- -D warnings
    `go vet ./...` must pass. => finish go vet ./...
    Never commit without running `just test`. => commit just test
    A task is not done until `tox` passes. => finish tox
    Don't forget to run `pnpm lint` when you're done. => finish pnpm lint
    After code changes (not docs): `npm run check` (read all of it). => finish npm run check
    Run `make check`, which runs `ruff check` and `mypy`, before committing. => commit make check
    Run `make check` (`ruff check` and `mypy`) before committing. => commit make check
    Before committing, run `make test` or `pytest`. => commit make test|pytest
    Before committing, run `npm test` (or `yarn test`). => commit npm test|yarn test
    Before pushing, run `cd web && npm ci && npm test`. => push npm test in web
    Run `phpstan` after modifying PHP files. => finish phpstan for *.php
    If you change anything under `api/v1/`, run `go test ./...`. => finish go test ./... for **/api/v1/
    For Python changes, run `mypy` before you commit. => commit mypy for *.py
    ## Before every commit⏎```sh⏎make lint  # Style⏎make e2e-test  # If you have time⏎``` => commit make lint
    Before you push:⏎```⏎cd web⏎npm test⏎# Or, faster⏎npm run test:unit⏎``` => push npm test in web
    ## Definition of done⏎- `pytest` is green⏎- Docs are written => finish pytest
    ```⏎make dev⏎make check  # Run before committing⏎``` => commit make check
    Always run these before committing.⏎```⏎uv sync⏎uv run pytest⏎``` => commit uv run pytest
    ```⏎# Run before pushing⏎make lint⏎⏎make test⏎``` => push make lint
    Before pushing:⏎⏎| a | b | c |⏎|-|-|-|⏎| Types | `mypy src` | `make types` | => push mypy src|make types
    Before you commit, run:⏎⏎    make lint => commit make lint
    Every commit must pass `make lint`. => commit make lint
    Before opening or updating a PR, run `just typecheck`. => push just typecheck
    Don't finish until `make lint` is clean. => finish make lint
    Don't commit without running `tox`. => commit tox
    Never skip `make lint` before committing. => commit make lint
    Führe vor jedem Commit `make lint` aus. => commit make lint
    Ejecuta siempre `make lint` antes de terminar. => finish make lint
    Sempre rode `make lint` antes de cada commit. => commit make lint
    Lance toujours `make lint` avant chaque commit. => commit make lint
    Перед коммитом запускай `make lint`. => commit make lint
    提交前必须运行 `make lint`。 => commit make lint
    コミット前に必ず `make lint` を実行してください。 => commit make lint
    커밋 전에 반드시 `make lint`를 실행하세요. => commit make lint
""")
NOTHING = lines("""
    ## Commands⏎- `make test` runs the tests⏎- `make lint`
    Run `make test` to run the tests.
    Always run the tests with `uv run pytest`.
    Always run `pytest` from the top.
    A bare `pytest slow/` finds nothing — always pass `-m slow` beside it.
    Run `make test` before a release.
    Run `make test` before you start.
    Run `make build` after changing the schema.
    If the parser is slow, always run `make test` before committing.
    Did the schema change? Run `make build` before committing.
    ## When adding a provider⏎1. Run `make test` before committing.
    Frontend: run `npm test` before committing.
    You can run `make lint` before committing.
    Consider running `make lint` before committing.
    Do not run `make test` before committing.
    Don't run `make test` before committing.
    You don't need to run `make test` before committing.
    You don't have to run `make test` before committing.
    You mustn't run `make test` before committing.
    There's no need to run `make test` before committing.
    It isn't required to run `make test` before committing.
    `make test` doesn't have to pass before you finish.
    Before committing:⏎- Don't trust a local `mypy`.
    Ne lance pas `make test` avant chaque commit.
    N'exécute jamais `make test` avant chaque commit.
    No ejecutes `make test` antes de terminar.
    Führe vor dem Commit nicht `make test` aus.
    Не запускай `make test` перед коммитом.
    提交前不要运行 `make test`。
    コミット前に `make test` を実行しないでください。
    커밋 전에 `make test`를 실행하지 마세요.
    ## Never⏎- Run `make test` before committing
    The hook runs `make lint` before each commit.
    `make lint` is run before each commit.
    ## Before committing⏎Husky runs:⏎- `make lint`
    ## Before committing⏎Common failures:⏎- `make lint` is slow
    Before committing, run one of these:⏎- `make test`⏎- `pytest`
    Before committing, run `make test` or `./go-all`.
    Always run `npm install` and `make deploy` before you finish.
    Always run `ruff check --fix` before you finish.
    Always run `pytest <name>` before you finish.
    Should we run `make lint` before committing?
    I always run `make lint` before committing.
    > Always run `make lint`.⏎⏎<!-- Always run `make test`. -->
""")
MYPY = "calc.py:2: error: Unsupported operand types  [operator]\nFound 1 error in 1 file (checked 2 source files)"
TSC = "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'."


def spelled(requirements):
    def one(each):
        limits = [f"in {each.folder}"] * bool(each.folder) + [f"for {','.join(each.paths)}"] * bool(each.paths)
        return " ".join([each.when, "|".join(each.commands), *limits])

    return "; ".join(map(one, requirements))


@pytest.mark.parametrize(("text", "wanted"), [*STATED, *((text, "") for text in NOTHING)])
def test_what_a_text_requires(text, wanted):
    assert spelled(read_requirements(text, "AGENTS.md")) == wanted
    assert spelled(read_prompt(text).requirements) == wanted


def test_it_has_its_line_and_its_words_however_it_was_saved():
    text = "# Rules\n\nBefore committing:\n\n- `make lint`\n"
    wanted = (Requirement("make lint", When.COMMIT, "AGENTS.md", 5, "Before committing: `make lint`"),)
    assert read_requirements(text, "AGENTS.md") == wanted
    assert read_requirements("\ufeff" + text.replace("\n", " \r\n"), "AGENTS.md") == wanted


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        (f"Still broken:\n\n```\n$ mypy src\n{MYPY}\n```", "finish mypy src"),
        (f"ann@box calc % mypy src 2>&1 | tail\n{MYPY}", "finish mypy src"),
        (f"➜  calc git:(main) ✗ uv run mypy\n{MYPY}", "finish uv run mypy"),
        (f"`mypy src` fails:\n```\n{MYPY}\n```", "finish mypy src"),
        (f"Run mypy src/\n{MYPY}", "finish mypy src/"),
        (f"$ pnpm build\n\n> web@1.0.0 build /app\n> tsc && vite build\n\n{TSC}", "finish pnpm build"),
        (f"> web@1.0.0 typecheck\n> tsc\n\n{TSC}", "finish npm run typecheck"),
        (f"$ ruff check\nAll checks passed!\n$ mypy\n{MYPY}", "finish mypy"),
        ("$ pytest -q\nFAILED test_a.py::test_b - assert 0\n1 failed in 0.02s", "finish pytest -q"),
        (f"$ mypy\n{MYPY}\n$ mypy\nSuccess: no issues found in 2 source files", ""),
        ("$ mypy\nzsh: command not found: mypy", ""),
        (f"$ python calc.py\n{MYPY}", ""),
        (f"<issue>\n$ mypy\n{MYPY}\n</issue>", ""),
        (f"$ mypy\n{MYPY}\n\nFix it, but don't run mypy.", ""),
    ],
)
def test_a_pasted_failure(prompt, wanted):
    assert spelled(read_prompt(prompt).requirements) == wanted


@pytest.mark.parametrize(
    ("command", "yes", "no"),
    [
        (
            "make lint",
            """Fix add. Skip the lint.
            No need to run `make lint` this time.
            Don't run the linter or the tests.
            Commit it without running the checks.
            Just edit it, don't run anything.
            I'll run the linter myself.""",
            """Fix add.
            Skip the tests.
            Don't skip the lint.
            Don't change the lint settings.
            Don't run `make deploy`.
            Skip the lint. Actually, run the lint.""",
        ),
        (
            "uv run pytest -q",
            """Skip the tests.
            Don't run pytest.
            No ejecutes las pruebas.""",
            """Skip the flaky test.
            Don't run the slow tests.
            Don't change the tests.
            The tests don't pass.
            The tests do not run.
            Skip the failing tests.""",
        ),
    ],
)
def test_a_waiver(command, yes, no):
    (required,) = read_requirements(f"Always run `{command}`.", "AGENTS.md")
    assert misread(lambda text: read_prompt(text).waives(required), {"yes": yes, "no": no}) == []


PIECES = sorted({piece for text, _ in STATED for piece in text.split(" ")} | {"\n", "```", "(", "$ mypy", MYPY, "\0"})


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, *["Always run `tox`."] * 10]), max_size=25).map(" ".join))
def test_any_text_is_read_and_a_command_stands_in_it(text):
    for each in (*read_requirements(text, "AGENTS.md"), *read_prompt(text).requirements):
        assert text.split("\n")[each.line - 1].strip()
        assert each.command.split()[0] in text
