"""Files that nobody misses: build output, caches, leftovers and temporary files."""

import re
from collections.abc import Mapping

from foreman_daemon.core.case import Place
from foreman_daemon.core.script import within
from foreman_daemon.workspace.checkpoints.worth import TOP_LEVEL_OUTPUT, is_cache, is_output

_FOLDERS = (
    r"\.?venv[\w.-]*|.*\.(egg|dist)-info|dist-packages|\.[\w.-]*cache|Caches|CMakeFiles|cmake-build-.*|DerivedData|"
    r"\.npm|\.expo|\.docusaurus|\.astro|htmlcov|test-results|playwright-report"
)
_SCRATCH = ("tmp", "temp", ".tmp", "coverage")
_FILES = (
    r".*\.(py[cod]|o|a|so(\.\d+)*|dylib|dll|class|whl|log(\.\d+)?|te?mp|sw[op]|pid|sock|aux|gc(da|no)|rej|orig|lock|"
    r"tsbuildinfo)|Thumbs\.db|\.coverage(\..*)?|coverage\.xml|nohup\.out|a\.out|lock(-frontend)?|package-lock\.json|"
    r"pnpm-lock\.yaml"
)
# These names are also given to real work, so they count only where git has been told to ignore them.
_IGNORED_FOLDERS = r"libs?|gen|_*generated_*|env|public|\.output|(build|dist)[_.-].*|.*[_-](build|dist|static)|\.bundle"
_IGNORED_FILES = r".*(\.(min\.js|min\.css|d\.ts|mo|d|out|wasm|tgz)|_pb2\.py|\.pb\.go)|_version\.py"
_HOME_CACHES = (".m2/repository", ".cargo/registry", ".cargo/git", "go/pkg", ".ivy2", ".nuget/packages", ".bun/install")
_TEMPORARY = ("/tmp", "/var/tmp", "/private/tmp", "/var/folders", "/private/var/folders")
_SYSTEM_SCRATCH = ("/var/cache", "/var/lib/apt/lists", "/var/log", "/run/lock", "/proc", "/sys", "/dev")


def is_leftover(relative: str) -> bool:
    """For a path that git does not ignore. Below the top of a project, a folder called `build` may be source."""
    *folders, name = relative.split("/")
    if is_cache(relative) or re.fullmatch(_FILES, name) or not TOP_LEVEL_OUTPUT.union(_SCRATCH).isdisjoint(folders[:1]):
        return True
    return any(re.fullmatch(_FOLDERS, folder) for folder in folders)


def is_rebuildable(relative: str, ignored: bool = False) -> bool:
    """`relative` is from the top of its project, or from the home directory. A folder's ends in a slash."""
    *folders, name = relative.split("/")
    if is_leftover(relative) or not TOP_LEVEL_OUTPUT.isdisjoint(folders):
        return True
    return ignored and (
        any(is_output(part) for part in (*folders, name) if part)
        or any(re.fullmatch(_IGNORED_FOLDERS, folder) for folder in folders)
        or re.fullmatch(_IGNORED_FILES, name) is not None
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
        for area in (*_TEMPORARY, *_SYSTEM_SCRATCH, *caches, variables.get("TMPDIR", "").rstrip("/"))
        if area and area not in (place.home, place.root)
    )
