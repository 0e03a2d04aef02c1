"""The check of a schema, and of an answer."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.errors import Invalid
from foreman_daemon.crew.schema_worker import faults_of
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
        (holding({"type": "strng"}), 'properties.a.type: "strng" is not one of'),
        (holding({"type": ["string", "nul"]}), '"nul" is not one of'),
        (holding("string"), 'properties.a: "string" is not of type'),
        ({"type": "object", "required": "a"}, 'required: "a" is not of type "array"'),
        *((holding({"pattern": bad}), "is no pattern in JavaScript") for bad in ("(", "(?P<a>b)", "(?i)a", r"a\Z")),
        ({"patternProperties": {"[": {}}}, "is no pattern in JavaScript"),
        (holding({"enum": []}), "properties.a: `enum` is empty"),
        (holding({"items": [{"typ": "string"}]}), "properties.a.items.0: unknown keyword 'typ'"),
        (holding({"items": []}), "less than 1 item"),
        *((root, "its root must have") for root in ({}, {"required": ["a"]}, {"anyOf": [{"type": "string"}]})),
        (holding({"$ref": "#/$defs/missing"}), "reference to a part of this schema"),
        (holding({"$ref": "other.json"}), "reference to a part of this schema"),
        ({"type": "array"}, 'its root must have "type": "object"'),
        ({"$id": 5}, '$id: 5 is not of type "string"'),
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
    assert faults_of_answer(schema, {"next": {"requird": "1"}}) == ['next.requird: "1" is not of type "integer"']


KEYS = st.sampled_from(
    ["type", "properties", "items", "$ref", "$id", "$defs", "$schema", "$anchor", "enum", "anyOf", "a"]
)
LEAVES = st.sampled_from([None, True, 1, "object", "string", "#", "#/a", "#a", "#/enum/0", "//[", ""])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3))


@given(st.dictionaries(KEYS, VALUES, max_size=3), VALUES)
def test_any_schema_is_refused_or_can_check_any_answer(schema, answer):
    text = json.dumps(schema | {"type": "object"})
    if not list(faults_of(json.loads(text))):
        assert list(faults_of(json.loads(text), answer)) or isinstance(answer, dict)


SLOW, LONG = r"^(a|aa)+(a|b)\1$", "a" * 70 + "!"
WEB = {f"d{n}": {"allOf": [{"$ref": f"#/$defs/d{n + 1}"}] * 2, "unevaluatedItems": False} for n in range(60)}


@pytest.mark.parametrize(
    ("schema", "answer"),
    [
        (holding({"pattern": SLOW}), {"a": LONG}),
        (holding({"not": {"pattern": SLOW}}), {"a": LONG}),
        ({"patternProperties": {SLOW: {"type": "integer"}}}, {LONG: "one"}),
        (holding({"pattern": "(?=a*b)c"}), {"a": "a" * 900_000}),
        (holding({"$ref": "#/$defs/d0"}) | {"$defs": WEB | {"d60": {"type": "string"}}}, {"a": [1]}),
    ],
    ids=["value", "negated", "key", "quadratic", "references"],
)
def test_no_check_runs_unbounded_or_passes_by_giving_up(monkeypatch, schema, answer):
    monkeypatch.setattr("foreman_daemon.crew.schemas.CHECKING_SECONDS", 0.2)
    assert faults_of_answer(schema, answer)


@pytest.mark.parametrize(
    ("inner", "good", "bad"),
    [
        ({"pattern": r"^\p{L}+$"}, "Größe", "4"),
        ({"pattern": r"^(?<year>\d{4})-\k<year>$"}, "2020-2020", "2020-2021"),
        ({"pattern": r"^\d\w$"}, "3a", "٣é"),
        ({"pattern": "^a$"}, "a", "a\n"),
        ({"pattern": r"^[^]\u{1F600}$"}, "\n😀", "😀"),
        ({"patternProperties": {r"^\p{Lu}": {"type": "number"}}}, {"É": 1, "é": ""}, {"É": ""}),
        ({"multipleOf": 0.01}, 19.99, 19.995),
        ({"items": [{"type": "number"}], "additionalItems": False}, [1], [1, 2]),
        ({"items": [{"type": "number"}]}, [1, "more"], ["1"]),
        ({"items": {"type": "number"}, "additionalItems": False}, [1, 2], ["1"]),
        ({"prefixItems": [{"items": [{"const": 1}]}], "items": False}, [[1]], [[2]]),
        ({"items": [{"type": "number"}, {"$ref": "#/properties/a/items/0"}]}, [1, 2], [1, "2"]),
        ({"$id": "#/properties/a", "required": ["b", "b"]}, {"b": 1}, {}),
        ({"$ref": "#leaf", "definitions": {"b": {"$id": "#leaf", "type": "null"}}}, None, 1),
        ({"$ref": "#/properties/a/$defs/größe 2", "$defs": {"größe 2": {"type": "string"}}}, "half \ud83d", 1),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_schema_means_what_it_does_in_pi(inner, good, bad):
    schema = load(holding(inner))
    assert schema == holding(inner)
    assert faults_of_answer(schema, {"a": good}) == []
    assert [fault for fault in faults_of_answer(schema, {"a": bad}) if fault.startswith(("a:", "a."))]


def test_a_root_with_properties_is_an_object():
    assert load({"properties": {}}) == load({"type": ["object", "null"], "properties": {}})
    assert load({"properties": {}})["type"] == "object"
