"""The check of a schema, and of an answer."""

import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.errors import Invalid
from foreman_daemon.crew.schemas import faults_of_answer, load_schema


def load(given, folder=Path("/nowhere")):
    return load_schema(given, folder, "/nowhere")


def holding(inner):
    return {"type": "object", "properties": {"a": inner}}


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ({"type": "object", "requird": ["a"]}, "unknown keyword 'requird' (did you mean 'required'?)"),
        (holding({"type": "array", "items": {"typ": "string"}}), "properties.a.items: unknown keyword 'typ'"),
        ({"$defs": {"a": {"anyOf": [{"minimun": 1}]}}}, "unknown keyword 'minimun'"),
        (holding({"type": "strng"}), "properties.a.type: 'strng' is not one of"),
        (holding({"type": ["string", "nul"]}), "'nul' is not one of"),
        (holding("string"), "properties.a: 'string' is not of type"),
        ({"type": "object", "required": "a"}, "required: 'a' is not of type 'array'"),
        (holding({"pattern": "("}), "is not a 'regex'"),
        (holding({"$ref": "#/$defs/missing"}), "reference to a part of this schema"),
        (holding({"$ref": "other.json"}), "reference to a part of this schema"),
        ({"type": "array"}, 'its root must have "type": "object"'),
        ({"$id": 5}, "$id: 5 is not of type 'string'"),
        ("[1]", "expected a JSON object"),
        (7, "expected a JSON object"),
        ('{"type": ', "is not valid JSON"),
        ('{"const": NaN}', "is not valid JSON"),
        ('{"not":' * 5000 + "{}" + "}" * 5000, "nested too deeply"),
        ("missing.json", "/nowhere/missing.json: there is no such file"),
        ("a\0b", "there is no such file"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_mistaken_schema_is_refused_with_its_cause(schema, cause):
    with pytest.raises(Invalid) as refusal:
        load(schema)
    assert cause in str(refusal.value)


def test_the_names_of_properties_and_the_contents_of_values_are_no_keywords(tmp_path):
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "type": "object",
        "definitions": {"line": {"type": "integer", "default": {"any": "thing"}}},
        "properties": {
            "requird": {"$ref": "#/definitions/line"},
            "type": {"enum": [{"odd": 1}]},
            "next": {"$ref": "#"},
        },
    }
    (tmp_path / "s.json").write_text("\ufeff" + json.dumps(schema, indent=1), newline="\r\n")
    assert load(schema) == load(json.dumps(schema)) == load("s.json", tmp_path) == schema
    assert faults_of_answer(schema, {"next": {"requird": 1}}) == []
    assert faults_of_answer(schema, {"next": {"requird": "1"}}) == ["next.requird: '1' is not of type 'integer'"]


KEYS = st.sampled_from(
    ["type", "properties", "items", "$ref", "$id", "$defs", "$schema", "$anchor", "enum", "anyOf", "a"]
)
LEAVES = st.sampled_from([None, True, 1, "object", "string", "#", "#/a", "#a", "#/enum/0", "//[", ""])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3))


@given(st.dictionaries(KEYS, VALUES, max_size=3), VALUES)
def test_any_schema_is_refused_or_can_check_any_answer(schema, answer):
    with suppress(Invalid):
        assert faults_of_answer(load(schema), answer) or isinstance(answer, dict)


def test_no_pattern_of_a_schema_runs_unbounded(monkeypatch):
    monkeypatch.setattr("foreman_daemon.crew.schemas.MATCHING_SECONDS", 0.05)
    slow, text = r"^(a|aa)+(a|b)\1$", "a" * 70 + "!"
    by_value = {"properties": {"x": {"$schema": "https://json-schema.org/draft/2020-12/schema", "pattern": slow}}}
    by_key = {"patternProperties": {slow: {"type": "integer"}}, "additionalProperties": False}
    for schema, answer in ((by_value, {"x": text}), (by_key, {text: 1})):
        assert "took too long" in faults_of_answer(schema, answer)[0]
    assert faults_of_answer(by_value, {"x": "aaa"}) == faults_of_answer(by_key, {"aaa": 1}) == []
    assert len(faults_of_answer(by_key, {"aaa": "one", "b": 1})) == 2 and faults_of_answer(by_value, {"x": "b"})
