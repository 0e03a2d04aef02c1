import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.errors import Invalid
from foreman_daemon.hosts.wiring.jsonc import JsonText

scalars = st.none() | st.booleans() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=8)
values = st.recursive(
    scalars, lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=5), inner), max_leaves=6
)
gaps = st.sampled_from(["", " ", "\n", "\r\n\t", " // a, ] note\n", " /* } */ ", "  // note \r\n  "])


@given(st.lists(values, min_size=1, max_size=3), st.lists(gaps, min_size=5, max_size=5), values)
def test_remove_undoes_append_whatever_the_layout(items, gaps, added):
    inner = f"{gaps[0]},{gaps[1]}".join(json.dumps(item, ensure_ascii=False) for item in items)
    text = f'{{{gaps[2]}"items": [{inner}{gaps[3]}]{gaps[4]}}}'.encode()
    document = JsonText(text)
    document.append(("items",), added)
    document.append(("new", "deep"), added)
    assert JsonText(document.text).value == {"items": [*items, added], "new": {"deep": [added]}}
    document.remove(("new",))
    document.remove(("items", len(items)))
    assert document.text == text


@given(st.lists(gaps, min_size=6, max_size=6), st.integers(0, 2))
def test_any_member_can_be_removed_and_no_comment_goes_with_it(gaps, index):
    text = '{{"a": [{}0{},{}1{},{}2{}]}}'.format(*gaps).encode()
    document = JsonText(text)
    document.remove(("a", index))
    assert document.value == {"a": [number for number in range(3) if number != index]}
    assert document.text.count(b"/") == text.count(b"/")


def test_an_addition_follows_the_layout_and_leaves_a_comment_on_its_line():
    document = JsonText(b'{\r\n\t"big": 1e+5 // why\r\n}\r\n')
    document.append(("a",), 1)
    assert document.text == b'{\r\n\t"big": 1e+5, // why\r\n\t"a": [\r\n\t\t1\r\n\t]\r\n}\r\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (b'{\n"a": 1,\n"b" 2}', "line 3, column 5"),
        (b'{"a": [1,]}', "line 1"),
        (b"{}{}", "line 1, column 3"),
        (b"[]", "not a JSON object"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_is_not_json_is_refused_with_its_place(text, cause):
    with pytest.raises(Invalid, match=cause):
        JsonText(text)
