"""How a checkpoint names many paths in few words, and which paths go first when not all fit.

A name is a path, a folder with a slash at its end, `folder/*.ending`, `**/*.ending` or `**/folder/`.
"""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

EVERYWHERE = "./"  # As a name.
EVERYTHING = ("",)  # As the paths that an undo is limited to.
MOST_PRECIOUS_ALIKE = 100
_PRECIOUS = (  # Each branch begins with a plain character, which keeps the search quick.
    r"/(?:\.env|\.(?:npmrc|netrc|pypirc|pgpass|dev\.vars)$|id_(?:rsa|dsa|ecdsa|ed25519)$|kubeconfig|keys/|certs/)"
    r"|secret|credential|password|\.(?:local\.|(?:env|pem|key|p8|p12|pfx|jks|keystore|kdbx|gpg|tfvars|tfstate|local)$)"
)


def folders_of(path: str) -> Iterator[str]:
    """`a/b/` and `a/` for `a/b/c`."""
    end = len(path)
    while (end := path.rfind("/", 0, end)) > 0:
        yield path[: end + 1]


def among(path: str, names: Collection[str]) -> bool:
    """Whether one of the names stands for this path."""
    if not names:
        return False
    folders = list(folders_of(path))
    wider = (*folders, _kin(path), *map(_kind, (path, *folders)))
    return path in names or any(name in names for name in wider) or (EVERYWHERE in names and not path.startswith("/"))


def at_or_below(path: str, tops: Collection[str]) -> bool:
    """For the files and folders that a user has named, with no slash at the end. The empty one is everything."""
    return any(not top or path == top or path.startswith(f"{top}/") for top in tops)


def summarised(paths: Collection[str], most: int) -> dict[str, str]:
    """For each path, one of at most `most` names that stands for it. The largest groups are the first to share one."""
    names = {path: path for path in paths}
    for wider in (_kin, _kind, _top):
        surplus, groups = len(set(names.values())) - most, dict[str, set[str]]()
        if surplus <= 0:
            break
        for path, name in names.items():
            groups.setdefault(wider(path), set()).add(name)
        merged = set()
        for group in sorted(groups, key=lambda group: (-len(groups[group]), group)):
            if surplus > 0 and len(groups[group]) > 1:
                merged.add(group)
                surplus -= len(groups[group]) - 1
        names = {path: wider(path) if wider(path) in merged else name for path, name in names.items()}
    return names


def precious_among(paths: Collection[str]) -> set[str]:
    """Keys and local settings, which are often the only copy. Not those that come by the hundred."""
    search = re.compile(_PRECIOUS).search
    crowds = crowding([path for path in paths if search(f"/{path.lower()}")])
    return {path for path, crowd in crowds.items() if crowd <= 2 * MOST_PRECIOUS_ALIKE}


def named_as_precious(folder: str, names: Iterable[str]) -> list[str]:
    """The paths of those of a folder's files whose own name, or whose folder's, is that of a key or a setting."""
    search, parent = re.compile(_PRECIOUS).search, f"/{os.path.basename(folder[:-1])}/".lower()
    return [folder + name for name in names if search(parent + name.lower())]


def crowding(paths: Collection[str]) -> dict[str, int]:
    """How many files like it each path has, here and elsewhere. One of a thousand alike is seldom written by hand."""
    kin = {path: _kin(path) for path in paths}
    here, anywhere = Counter(kin.values()), Counter[str]()
    for group, size in here.items():
        anywhere[group.rpartition("/")[2]] += size
    crowds = {group: size + anywhere[group.rpartition("/")[2]] for group, size in here.items()}
    return {path: crowds[group] for path, group in kin.items()}


def most_missed_first(paths: Collection[str]) -> list[str]:
    crowds, precious = crowding(paths), precious_among(paths)
    return sorted(paths, key=lambda path: (path not in precious, crowds[path], path.count("/"), path))


def _kin(path: str) -> str:
    return path if path.endswith("/") else f"{path[: path.rfind('/') + 1]}*{_ending(path)}"


def _kind(path: str) -> str:
    if path.startswith("/"):
        return _kin(path)
    return f"**/{os.path.basename(path[:-1])}/" if path.endswith("/") else f"**/*{_ending(path)}"


def _ending(path: str) -> str:
    dot = path.rfind(".")
    return path[dot:] if dot > path.rfind("/") + 1 else ""


def _top(path: str) -> str:
    return path[: path.rfind("/") + 1] if path.startswith("/") else EVERYWHERE
