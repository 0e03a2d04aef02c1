"""Files that nobody misses: caches, build output, leftovers and temporary files. Only the path is looked at.

A relative path is from the top of its project, or from the home directory. A folder's ends in a slash. The more that a
wrong answer costs, the fewer names count: a checkpoint skips only `is_cache` and `is_output`, the guard more.
"""

import re
from collections.abc import Mapping

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import within


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Never anyone's work, whether git ignores them or not.
_INSTALLED = _words("node_modules .venv __pycache__ .tox")
CACHES = frozenset(_INSTALLED).union(
    _words("""bower_components .pnpm-store site-packages .pytest_cache .mypy_cache .ruff_cache .hypothesis .nox .eggs
    .gradle .next .nuxt .svelte-kit .turbo .parcel-cache .terraform .dart_tool .stack-work .direnv .ipynb_checkpoints
    .DS_Store""")
)
TOP_LEVEL_OUTPUT = frozenset(_words("build dist target venv"))  # Further down, these may be source.
_LEFTOVER_FOLDERS = (
    r"\.?venv[\w.-]*|.*\.(egg|dist)-info|dist-packages|\.[\w.-]*cache|Caches|CMakeFiles|cmake-build-.*|DerivedData|"
    r"\.npm|\.expo|\.docusaurus|\.astro|htmlcov|test-results|playwright-report"
)
_LEFTOVER_FILES = (
    r".*\.(py[cod]|o|a|so(\.\d+)*|dylib|dll|class|whl|log(\.\d+)?|te?mp|sw[op]|pid|sock|aux|gc(da|no)|rej|orig|lock|"
    r"tsbuildinfo)|Thumbs\.db|\.coverage(\..*)?|coverage\.xml|nohup\.out|a\.out|lock(-frontend)?|package-lock\.json|"
    r"pnpm-lock\.yaml"
)
# These names are also given to real work, so they count only where git has been told to ignore them.
_OUTPUT = (CACHES | TOP_LEVEL_OUTPUT).union(
    _words("""_build .build out obj bin vendor deps Pods DerivedData coverage htmlcov .coverage .nyc_output .cache .yarn
    .angular .vite _site logs tmp temp""")
)
_OUTPUT_ENDINGS = _words(
    ".pyc .pyo .o .obj .a .so .dylib .dll .exe .class .jar .whl .egg-info .log .tmp .swp .pid .map .tsbuildinfo cache"
)
_LIKELY_FOLDERS = r"libs?|gen|_*generated_*|env|public|\.output|(build|dist)[_.-].*|.*[_-](build|dist|static)|\.bundle"
_LIKELY_FILES = r".*(\.(min\.js|min\.css|d\.ts|mo|d|out|wasm|tgz)|_pb2\.py|\.pb\.go)|_version\.py"
# Places outside a project.
TEMPORARY = _words("/tmp /var/tmp /private/tmp /var/folders /private/var/folders /dev")
_SYSTEM_SCRATCH = _words("/var/cache /var/lib/apt/lists /var/log /run/lock /proc /sys")
_HOME_CACHES = _words(".m2/repository .cargo/registry .cargo/git go/pkg .ivy2 .nuget/packages .bun/install")


def is_cache(path: str) -> bool:
    return not CACHES.isdisjoint(path.split("/"))


def is_built(path: str) -> bool:
    """In a folder whose code was installed or generated, so that a change to it is no change to the project."""
    folders = path.split("/")[:-1]
    at_top = not TOP_LEVEL_OUTPUT.union(("coverage", "htmlcov")).isdisjoint(folders[:1])
    return at_top or not {*_INSTALLED, "venv"}.isdisjoint(folders)


def is_output(ignored: str) -> bool:
    """For a path that git ignores."""
    *folders, name = ignored.rstrip("/").split("/")
    is_inside = not (CACHES.isdisjoint(folders) and TOP_LEVEL_OUTPUT.isdisjoint(folders))
    return is_inside or name in _OUTPUT or name.endswith(_OUTPUT_ENDINGS)


def is_leftover(relative: str) -> bool:
    """For a path that git does not ignore."""
    *folders, name = relative.split("/")
    at_top = not TOP_LEVEL_OUTPUT.union(("tmp", "temp", ".tmp", "coverage")).isdisjoint(folders[:1])
    return at_top or is_cache(relative) or _matches(_LEFTOVER_FOLDERS, folders, _LEFTOVER_FILES, name)


def is_rebuildable(relative: str, ignored: bool = False) -> bool:
    *folders, name = relative.split("/")
    if is_leftover(relative) or not TOP_LEVEL_OUTPUT.isdisjoint(folders):
        return True
    return ignored and (
        any(map(is_output, (*folders, name))) or _matches(_LIKELY_FOLDERS, folders, _LIKELY_FILES, name)
    )


def is_scratch(path: str, place: Place, variables: Mapping[str, str]) -> bool:
    """In a place for temporary files and caches. A project or a home that was put in such a place is not."""
    caches = (f"{place.home}/{cache}" for cache in _HOME_CACHES)
    valued = (place.root or place.cwd, place.home, place.data_dir)
    return any(
        within(path, area)
        and not any(
            kept != area and within(kept, area) and (within(path, kept) or within(kept, path)) for kept in valued
        )
        for area in (*TEMPORARY, *_SYSTEM_SCRATCH, *caches, variables.get("TMPDIR", "").rstrip("/"))
        if area and area not in (place.home, place.root)
    )


def _matches(of_folders: str, folders: list[str], of_files: str, name: str) -> bool:
    return bool(re.fullmatch(of_files, name)) or any(re.fullmatch(of_folders, folder) for folder in folders)
