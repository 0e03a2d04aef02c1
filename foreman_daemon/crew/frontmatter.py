"""The frontmatter of an agent's file. It is YAML 1.2, as in Pi: `yes`, `no` and `off` are words."""

from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.resolver import VersionedResolver

from foreman_daemon.core.errors import Invalid


class _CoreSchema(VersionedResolver):
    """ruamel.yaml keeps some types of YAML 1.1, which are text in 1.2: dates, `=`, `1_000` and `0b1`."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)
        name = str(tag).rpartition(":")[2]
        is_text = name in ("timestamp", "value") or (name in ("int", "float") and ("_" in value or "0b" in value[:3]))
        return self.DEFAULT_SCALAR_TAG if is_text else tag


def read_frontmatter(text: str) -> dict[str, Any]:
    """The fields that have a value, by their names in lower case."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Resolver = _CoreSchema
    try:
        fields = yaml.load(text)
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Invalid(f"line {line}: {error.problem}") from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise Invalid(f"line {line}: remove the control character U+{error.character:04X}") from None
    except (YAMLError, ValueError, TypeError, LookupError, RecursionError) as error:
        raise Invalid(f"its frontmatter is not YAML: {error}") from None
    if not isinstance(fields, dict):
        raise Invalid("its frontmatter must be lines of `key: value`")
    return {str(name).lower(): value for name, value in fields.items() if value is not None}
