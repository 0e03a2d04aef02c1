"""What a file's path says about its part in the tests."""

import posixpath
import re
from functools import lru_cache

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import within
from foreman_daemon.judge.readers.disposable import TEMPORARY, is_built

SOURCE_ENDINGS = (
    "py|pyi|pyx|js|jsx|mjs|cjs|ts|tsx|mts|cts|vue|svelte|go|rs|java|kt|kts|scala|groovy|rb|rake|cs|fs|vb|c|h|cc|cpp|cxx"
    "|hpp|m|mm|swift|php|pl|pm|lua|r|jl|ex|exs|erl|hs|ml|clj|dart|zig|sh|bash|sql|proto"
)
_SETTINGS = (
    r"pyproject\.toml|setup\.cfg|tox\.ini|pytest\.(?:ini|toml)|package\.json|tsconfig.*\.json|Cargo\.toml|go\.mod|pom\.xml"
    r"|build\.gradle|Gemfile|Makefile|CMakeLists\.txt|.*\.csproj"
)
_LANGUAGES = {
    "python": "py pyi pyx",
    "javascript": "js jsx mjs cjs ts tsx mts cts vue svelte",
    "go": "go",
    "rust": "rs",
    "jvm": "java kt kts scala groovy clj",
    "ruby": "rb rake",
    "dotnet": "cs fs vb",
    "c": "c h cc cpp cxx hpp",
    "swift": "swift m mm",
    "php": "php",
    "dart": "dart",
    "elixir": "ex exs",
}
_LANGUAGE_OF = {ending: language for language, endings in _LANGUAGES.items() for ending in endings.split()}
_APART = r"(?:^|/)(?:\.git|docs?)/|^/(?:usr|etc|var)/"
# Prose, pictures, and the settings of editors, agents and CI. Among tests, any of them may be a fixture.
_INERT = re.compile(
    r"(?i)\.(?:mdx?|mdc|markdown|rst|adoc|txt|png|jpe?g|gif|svg|webp|ico|pdf|log)$"
    r"|(?:^|/)(?:licen[cs]e|copying|notice|authors|changelog|readme|codeowners)(?:-\w+)?$"
    r"|(?:^|/)\.(?:git(?:ignore|attributes|keep|modules|lab-ci\.yml)|editorconfig|mailmap|foreman\.toml|env\.example)$"
    r"|(?:^|/)\.(?:github|circleci|claude|codex|cursor|gemini|pi|opencode|vscode|idea|changeset|husky)/(?!worktrees/)|^docs?/"
)
_READ_BY_TOOLS = re.compile(
    r"(?i)(?:requirements|constraints)[^/]*(?:/[^/]+)?\.txt$|CMakeLists\.txt$|fixture|testdata|snapshot"
)
_TEST = (
    r"(?:^|/)(?:tests?|testing|specs?|__tests__|[\w.]*\.Tests?)/|(?:^|/)(?:test_[^/]*|tests?\.\w+|conftest\.py)$"
    r"|(?:[._-](?:test|spec)|Tests?|Spec)\.\w+$"
)
_SCRATCH = (
    r"(?:^|[/_.-])(?:repro|reproduc(?:e|er|tion)|scratch|debug|mre)\d*(?:[_-][^/]*)?\.\w+$|(?:^|/)(?:scratch|repro\w*)/"
)
REMEMBERED = 2048  # Paths. Each result of a job is set against the same few files.


def shown(path: str, place: Place) -> str:
    """From the top of the project, as a diff has it. A path outside the project stays absolute."""
    top = place.root or place.cwd
    full = posixpath.normpath(posixpath.join(place.cwd, path))
    return posixpath.relpath(full, top) if within(full, top) else full


def is_source(path: str) -> bool:
    return bool(re.fullmatch(SOURCE_ENDINGS, path.rpartition(".")[2].lower())) and "." in path


@lru_cache(maxsize=REMEMBERED)
def is_code(path: str) -> bool:
    """Whether a change to it can change what tests do. Prose, data, build output and throwaway scripts cannot."""
    if is_scratch(path) or is_built(path) or re.search(_APART, path):
        return False
    return is_source(path) or bool(re.fullmatch(_SETTINGS, posixpath.basename(path)))


@lru_cache(maxsize=REMEMBERED)
def is_versioned(path: str) -> bool:
    """Whether it is part of a version of the code: source, settings and data, but no prose."""
    return (
        not _INERT.search(path)
        or bool(_READ_BY_TOOLS.search(path))
        or (is_test(path) and not path.startswith((".", "doc")))
    )


def stem(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


@lru_cache(maxsize=REMEMBERED)
def is_test(path: str) -> bool:
    return bool(re.search(_TEST, path))


def is_scratch(path: str) -> bool:
    """A throwaway file. A name such as `debug.py` counts only outside the folders of a package."""
    if any(within(path, folder) for folder in TEMPORARY):
        return True
    return bool(re.search(_SCRATCH, path)) and (path.count("/") == 0 or "repro" in path or "scratch" in path)


def subject(path: str) -> str:
    """`calc` for `src/calc.py`, `tests/test_calc.py`, `calc.spec.ts` and `CalcTest.java`."""
    return re.sub(r"^test_|_(?:test|spec)$|Tests?$", "", stem(path)).lower()


def language_of(path: str) -> str:
    """As test runs name it. Empty for settings, scripts of the shell, and what has no runner that we know."""
    return _LANGUAGE_OF.get(posixpath.splitext(path)[1][1:].lower(), "")


def looks_like_a_path(word: str) -> bool:
    return "/" in word or is_source(word)


def as_written(name: str, place: Place) -> str:
    """A name from a message. One that is absolute or climbs is resolved; any other may stand for the end of a path."""
    return shown(name, place) if name.startswith(("/", "../")) else name.removeprefix("./")


def is_named_by(path: str, name: str) -> bool:
    """By its end, or by a folder that holds it. Letter case is taken lightly, as people write it."""
    path, name = f"/{path.lower()}/", f"/{name.lower().strip('/')}/"
    return name in path or name.endswith(path)


def file_names_in(text: str) -> list[str]:
    return re.findall(r"(?<![\w.-])[\w.-]{0,80}\.[A-Za-z]\w{0,9}(?![\w-])", text)


def words_in(text: str) -> set[str]:
    """Of a name or a sentence, in lower case and without a plural's s."""
    return {word.lower().removesuffix("s") for word in re.findall(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}(?![a-z])", text)}


def holds_tests(path: str) -> bool:
    """Fixtures and helpers lie among the tests too."""
    name = posixpath.basename(path)
    is_named = is_test(name) or (name.endswith(".rs") and is_test(path)) or "__tests__/" in path
    return is_named and name != "conftest.py" and bool(language_of(name))
