"""The packages that a project's manifests require."""

import re
from collections.abc import Iterable, Sequence

from foreman_daemon.core.changes import Change

_MANIFEST = (
    r"(?i)(?:requirements|constraints|environment)[^/]*(?:/[^/]+)?\.(?:txt|in|ya?ml)$|\.(?:toml|gradle|kts|gemspec|props|[cf]sproj)$"
    r"|(?:^|/)(?:(?:package|composer|deno)\.json|go\.mod|pom\.xml|pubspec\.yaml|setup\.(?:py|cfg)|mix\.exs|(?:Gem|Pip|Pod|Docker)file)$"
)


def is_newly_required(package: str, changes: Sequence[Change]) -> bool:
    manifests = (each for each in changes if re.search(_MANIFEST, each.path))
    return any(_count(package, each.after) > _count(package, each.before) for each in manifests)


def _count(package: str, text: str | None) -> int:
    return len(re.findall(rf"(?i)(?<![\w/-]){re.escape(package)}(?![\w/-])", text or ""))


def names_a_package(sentence: str, packages: Iterable[str]) -> bool:
    """They may be given with their versions, as on a command line."""
    spoken = set(re.findall(r"[\w@/-]+", sentence.lower()))
    return any(re.sub(r"(?<=.)[@=<>~\[].*", "", package.lower()) in spoken for package in packages)
