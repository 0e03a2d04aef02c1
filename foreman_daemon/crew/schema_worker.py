"""Checks a schema, and then any answer against it: one line of JSON each on stdin, a list of faults on stdout.

It is a process of its own, because nothing else stops a pattern or a web of references that takes for ever.
"""

import difflib
import json
import re
import signal
import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any
from urllib.parse import quote

from jsonschema_rs import Draft202012Validator, ValidationError, ValidationErrorKind
from regress import Regex, RegressError

MOST_FAULTS = 5
Route = tuple[str | int, ...]

# Keywords whose value is a schema or a list of them; a table of them by name; anything else.
_HOLDERS = """allOf anyOf oneOf not if then else items prefixItems additionalItems unevaluatedItems contains
    additionalProperties unevaluatedProperties propertyNames"""
_TABLES = "$defs definitions properties patternProperties dependentSchemas"
_OTHERS = """$schema $id $ref $anchor $dynamicRef $dynamicAnchor $comment title description default examples deprecated
    readOnly writeOnly type enum const required dependentRequired minProperties maxProperties minItems maxItems
    uniqueItems minContains maxContains minLength maxLength pattern format contentEncoding contentMediaType minimum
    maximum exclusiveMinimum exclusiveMaximum multipleOf"""
KEYWORDS = f"{_HOLDERS} {_TABLES} {_OTHERS}".split()


def faults_of(schema: dict[str, Any], *answers: Any) -> Iterator[str]:
    parts = list(_parts(schema, ()))
    if mistakes := [_located(route, mistake) for route, part in parts for mistake in _mistakes(part)]:
        yield from mistakes
        return
    for _, part in parts:
        _modernise(part)
    try:
        validator = Draft202012Validator(schema, offline=True)
    except ValidationError as error:
        is_reference = isinstance(error.kind, ValidationErrorKind.Referencing)
        yield f"expected a reference to a part of this schema: {error.message}" if is_reference else _worded(error)
        return
    yield from (_worded(error) for answer in answers for error in validator.iter_errors(answer))


def _parts(schema: Any, route: Route) -> Iterator[tuple[Route, dict[str, Any]]]:
    """The schema and each one inside it. A value of the wrong shape is left to the validator."""
    if isinstance(schema, list):
        for index, item in enumerate(schema):
            yield from _parts(item, (*route, index))
    elif isinstance(schema, dict):
        yield route, schema
        for keyword, value in schema.items():
            if keyword in _HOLDERS.split():
                yield from _parts(value, (*route, keyword))
            elif keyword in _TABLES.split() and isinstance(value, dict):
                for name, inner in value.items():
                    yield from _parts(inner, (*route, keyword, name))


def _mistakes(part: dict[str, Any]) -> Iterator[str]:
    """What the standard lets pass: a mistyped keyword checks nothing, and an empty `enum` accepts nothing."""
    for keyword in (keyword for keyword in part if keyword not in KEYWORDS):
        nearest = difflib.get_close_matches(keyword, KEYWORDS, 1)
        yield f"unknown keyword {keyword!r}" + "".join(f" (did you mean {name!r}?)" for name in nearest)
    if part.get("enum") == []:
        yield "`enum` is empty, so no value fits"
    by_key = part.get("patternProperties")
    patterns = [part.get("pattern"), *(by_key if isinstance(by_key, dict) else ())]
    for pattern in (each for each in patterns if isinstance(each, str)):
        try:
            Regex(pattern, "u")
        except RegressError as error:
            yield f"{pattern[:80]!r} is no pattern in JavaScript: {error}"


def _modernise(part: dict[str, Any]) -> None:
    """Pi takes the forms of every draft, also mixed. The validator takes those of 2020-12."""
    part.pop("$schema", None)
    if isinstance(part.get("items"), list):
        part["prefixItems"], part["items"] = part["items"], part.pop("additionalItems", True)
    for keyword in ("required", "type"):
        if isinstance(names := part.get(keyword), list) and all(isinstance(name, str) for name in names):
            part[keyword] = list(dict.fromkeys(names))
    if isinstance(own := part.get("$id"), str) and "#" in own.rstrip("#"):
        del part["$id"]
        if re.fullmatch(r"#[A-Za-z_][-\w.]*", own, re.ASCII):
            part["$anchor"] = own[1:]
    for keyword in ("$id", "$ref"):
        if isinstance(address := part.get(keyword), str):
            part[keyword] = quote(re.sub(r"/items/(?=\d+(?:/|$))", "/prefixItems/", address), safe="%#/:?@!$&'()*+,;=")


def _worded(error: ValidationError) -> str:
    if isinstance(error.kind, ValidationErrorKind.AnyOf):
        # Of the forms that the value could have had, the nearest is the one that failed deepest.
        deepest = max((inner for form in error.kind.context for inner in form), key=lambda e: len(e.instance_path))
        if len(deepest.instance_path) > len(error.instance_path) or error.instance_path[-1:] == ["type"]:
            return _worded(deepest)
    return _located(error.instance_path, error.message)


def _located(route: Iterable[str | int], message: str) -> str:
    return f"{'.'.join(map(str, route)) or 'at the top'}: {message}"


if __name__ == "__main__":
    signal.setitimer(signal.ITIMER_PROF, float(sys.argv[1]))  # Its signal ends the process, wherever that is.
    print(json.dumps(list(islice(faults_of(*map(json.loads, sys.stdin.buffer)), MOST_FAULTS))))
