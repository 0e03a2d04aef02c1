"""The workflows that pushing a tag sets off."""

from collections.abc import Iterator

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from wcmatch import glob

from foreman_daemon.core.paths import compiled_glob
from foreman_daemon.workspace.stamps import read_start

LARGEST_WORKFLOW = 100_000
MOST_WORKFLOWS = 50
_RELEASES = ("publish", "release", "deploy", "upload")


def releasing_workflows(root: str, tag: str) -> Iterator[str]:
    """Those of GitHub's that wait for such a tag and speak of a release. Each from the top."""
    for path in sorted(glob.glob(".github/workflows/*.y*ml", root_dir=root))[:MOST_WORKFLOWS]:
        text = read_start(f"{root}/{path}", LARGEST_WORKFLOW) or ""
        if "tags" in text and any(word in text.lower() for word in _RELEASES) and _waits_for(text, tag):
            yield path


def _waits_for(workflow: str, tag: str) -> bool:
    try:
        tags = YAML(typ="base", pure=True).load(workflow)["on"]["push"]["tags"]
        patterns = [tags] if isinstance(tags, str) else list(tags)
        # To GitHub, `[0-9]+` is one digit or more. The last pattern that matches decides.
        matching = [each for each in patterns if compiled_glob(each.lstrip("!").replace("]+", "]*")).match(tag)]
    except (YAMLError, LookupError, TypeError, AttributeError, RecursionError):
        return False
    return bool(matching) and not matching[-1].startswith("!")
