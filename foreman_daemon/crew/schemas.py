"""Reads and checks the JSON Schema of an answer, and checks an answer against it."""

import difflib
import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.events import Json
from foreman_daemon.core.patterns import Matcher, UnusablePattern
from foreman_daemon.core.text import excerpt
from foreman_daemon.crew.files import read_text

if TYPE_CHECKING:
    from jsonschema import ValidationError

SIZE_LIMIT = 2**20
MOST_FAULTS = 5
MATCHING_SECONDS = 2
DEFAULT: Json = {
    "type": "object",
    "properties": {
        "success": {"type": "boolean", "description": "Whether the task was done."},
        "result": {"type": "string", "description": "What you did or found, or what stood in the way."},
    },
    "required": ["success", "result"],
}
_DRAFT = "https://json-schema.org/draft/2020-12/schema"
_REFERENCE = "reference to a part of this schema"


def load_schema(given: Any, folder: Path, home: str) -> Json:
    """From an object, inline JSON, or the path of a file relative to `folder`."""
    place = "schema"
    if isinstance(given, str) and not given.lstrip().startswith(("{", "[")):
        path = folder / (home + given[1:] if given.startswith("~/") else given)
        place, given = f"the schema in {path}", read_text(path)
    try:
        # Through JSON in either case, since YAML has dates and keys that are not text.
        text = given if isinstance(given, str) else json.dumps(given, default=str)
        if len(text) > SIZE_LIMIT:
            raise Invalid(f"{place} is over the limit of {SIZE_LIMIT >> 20} MiB")
        schema = json.loads(json.dumps(json.loads(text), allow_nan=False))
        if not isinstance(schema, dict):
            raise Invalid(f"{place}: expected a JSON object")
        faults = _faults_of_schema(schema)
    except (ValueError, TypeError) as error:
        raise Invalid(f"{place} is not valid JSON: {error}") from None
    except RecursionError:
        raise Invalid(f"{place} is nested too deeply") from None
    if not faults and schema.setdefault("type", "object") != "object":
        faults = ['its root must have "type": "object"; put a list or a single value inside a property']
    if faults:
        raise Invalid(f"{place}: {'; '.join(faults[:MOST_FAULTS])}")
    return schema


def _faults_of_schema(schema: Json) -> list[str]:
    from jsonschema import Draft202012Validator, FormatChecker
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    formats = FormatChecker(["regex"])

    @formats.checks(_REFERENCE, (Unresolvable, AttributeError, TypeError, ValueError))
    def resolves(reference: object) -> bool:
        resolver = Registry().resolver_with_root(DRAFT202012.create_resource(schema))
        return not isinstance(reference, str) or isinstance(resolver.lookup(reference).contents, dict | bool)

    # The standard lets a schema have keywords of its own, so a typo would check nothing. Through the dynamic anchor,
    # these additions apply to every schema inside it too.
    strict = {
        "$schema": _DRAFT,
        "$id": "urn:foreman:strict-schema",
        "$dynamicAnchor": "meta",
        "$ref": _DRAFT,
        "propertyNames": {"enum": _keywords()},
        "properties": {name: {"format": _REFERENCE} for name in ("$ref", "$dynamicRef")},
    }
    errors = Draft202012Validator(strict, format_checker=formats).iter_errors(schema)
    return list(dict.fromkeys(map(_worded, errors)))


def _keywords() -> list[str]:
    from jsonschema import Draft202012Validator

    annotations = "title description default examples deprecated readOnly writeOnly contentEncoding contentMediaType"
    others = "$schema $id $anchor $dynamicAnchor $comment $defs definitions then else minContains maxContains"
    return [*Draft202012Validator.VALIDATORS, *annotations.split(), *others.split()]


def _worded(error: "ValidationError") -> str:
    if error.context:  # Of the forms that the value could have had, the nearest is the one that failed deepest.
        error = max(error.context, key=lambda inner: len(inner.path))
    if "propertyNames" not in error.schema_path or error.validator != "enum":
        return _located(error, error.message)
    nearest = difflib.get_close_matches(str(error.instance), _keywords(), 1)
    return _located(error, f"unknown keyword {error.instance!r}" + "".join(f" (did you mean {n!r}?)" for n in nearest))


def _located(error: "ValidationError", message: str) -> str:
    return excerpt(f"{'.'.join(map(str, error.absolute_path)) or 'at the top'}: {message}", 300)


def _with_keys_matched(schema: Json, answer: Any, matcher: Matcher) -> Json:
    """A copy in which each pattern for keys is the list of the answer's keys that it matches.

    jsonschema runs those patterns with no timeout, for three keywords.
    """
    from referencing.jsonschema import DRAFT202012

    keys: set[str] = set()
    json.loads(json.dumps(answer), object_hook=keys.update)
    copy: Json = json.loads(json.dumps(schema))
    pending: list[Any] = [copy]
    while pending:
        if isinstance(part := pending.pop(), dict):
            pending += DRAFT202012.subresources_of(part)
            part.pop("$schema", None)  # It would bring the stock validator back.
            patterns = part.get("patternProperties", {})
            for index, pattern in enumerate(list(patterns)):
                matching = [rf"\A{re.escape(key)}\Z" for key in keys if matcher.search(pattern, key)]
                patterns["|".join([*matching, f"(?!){index}"])] = patterns.pop(pattern)
    return copy


def faults_of_answer(schema: Json, answer: Any) -> list[str]:
    from jsonschema import Draft202012Validator, ValidationError, validators
    from referencing import Registry
    from referencing.exceptions import Unresolvable

    matcher = Matcher(MATCHING_SECONDS)

    def pattern(_: object, wanted: str, value: object, __: object) -> Iterator[ValidationError]:
        if isinstance(value, str) and not matcher.search(wanted, value):
            yield ValidationError(f"{value!r} does not match {wanted!r}")

    try:
        if len(json.dumps(answer)) > SIZE_LIMIT:
            return [f"the answer is over {SIZE_LIMIT >> 20} MiB; write the bulk to a file and name that"]
        # With an empty registry, no reference is ever fetched.
        validator = validators.extend(Draft202012Validator, {"pattern": pattern})  # type: ignore[no-untyped-call]
        errors = validator(_with_keys_matched(schema, answer, matcher), registry=Registry()).iter_errors(answer)
        return [_located(error, error.message) for error in islice(errors, MOST_FAULTS)]
    except UnusablePattern as error:
        return [f"the answer could not be checked: {error}"]
    except RecursionError:
        return ["the answer, or a reference in its schema, is nested too deeply"]
    except Unresolvable as error:  # Below an `$id`, a reference is not read from the top.
        return [f"the schema's reference {error.ref!r} leads nowhere"]
