"""The workflows that pushing a tag sets off."""

import fnmatch
import glob
import os
from collections.abc import Iterator

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from foreman_daemon.workspace.stamps import read_start

LARGEST_WORKFLOW = 100_000
MOST_WORKFLOWS = 50
_RELEASES = ("publish", "release", "deploy", "upload")


def releasing_workflows(root: str, tag: str) -> Iterator[str]:
    """Those of GitHub's that wait for such a tag and speak of a release. Each from the top."""
    for path in sorted(glob.glob(f"{glob.escape(root)}/.github/workflows/*.y*ml"))[:MOST_WORKFLOWS]:
        text = read_start(path, LARGEST_WORKFLOW) or ""
        if "tags" in text and any(word in text.lower() for word in _RELEASES) and _waits_for(text, tag):
            yield os.path.relpath(path, root)


def _waits_for(workflow: str, tag: str) -> bool:
    try:
        tags = YAML(typ="base", pure=True).load(workflow)["on"]["push"]["tags"]
        patterns = [tags] if isinstance(tags, str) else list(tags)
        # To GitHub, `[0-9]+` is one digit or more. The last pattern that matches decides.
        matching = [each for each in patterns if fnmatch.fnmatchcase(tag, each.lstrip("!").replace("]+", "]*"))]
    except (YAMLError, LookupError, TypeError, AttributeError, RecursionError):
        return False
    return bool(matching) and not matching[-1].startswith("!")
