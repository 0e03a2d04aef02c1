import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.language.reader.markdown import lines_of
from foreman_daemon.judge.readers.language.shown import as_shown


def shape(text):
    return [f"{line.number} {line.place} {line.text}" for line in lines_of(text)]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("```\n```sh\na\n```\nb", ["2 code ```sh", "3 code a", "5 text b"]),
        ("1. ```\n   a\n   ```\nb", ["2 code a", "4 text b"]),
        ("- a\n  ```\nb\n  ```\nc", ["1 item a", "3 code b", "5 text c"]),
        ("> ```\n> a\nb", ["2 quote a", "3 text b"]),
        (" * ```\n * a\n * ```\nb", ["2 item a", "4 text b"]),
        ("  - ```\n    a\n    ```\nb", ["2 code a", "4 text b"]),
        ("> a\nb", ["1 quote a", "2 text b"]),
        ("- > a", ["1 quote a"]),
        ("- [x] a\nb", ["1 item ☑ a", "2 text b"]),
        ("a:\n      - b\n2. c\n• d", ["1 text a:", "2 item b", "3 item c", "4 item d"]),
        ("a\n---\nb\n===", ["1 heading a", "3 heading b"]),
        ("a.\n---\n- b\n---", ["1 text a.", "3 item b"]),
        ("a:\n\n    b\n    c\n\nd\n\n    e", ["1 text a:", "3 code b", "4 code c", "6 text d", "8 text e"]),
        ("    a:\n\n    b\n- c:\n\n    d", ["1 text a:", "3 text b", "4 item c:", "6 text d"]),
        ("## a ##\n**b**:", ["1 heading a", "2 heading b"]),
        ("a\nb | c\n--|--\nd | e | f\ng", ["1 text a", "2 header b | c", "4 row d | e | f", "5 text g"]),
        ("\u3000\r\r\n\xa0\na\rb\r\nc", ["3 text a b", "4 text c"]),
        ("[error]: a\n\n<div>\nb", ["1 text [error]: a", "3 text <div>", "4 text b"]),
        ("a" * 60 + ",\n`b`\n`c`", [f"1 text {'a' * 60}, `b`", "3 text `c`"]),
        ("a" * 60 + "\nb\nc", [f"1 text {'a' * 60} b", "3 text c"]),
    ],
)
def test_each_line_keeps_its_number_and_gets_its_kind(text, lines):
    assert shape(text) == lines


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("**a *b* `c`** and _d_", "a b `c` and d"),
        ('[`a.py`](file:///a(1).py "b")', "`a.py`"),
        (r"test\_a.py &amp; \*.md", "test_a.py & *.md"),
        ("__Never__ edit __init__.py or __main__", "Never edit __init__.py or __main__"),
        ("**完了。**次", "完了。次"),
        ("**tests/*.py**", "tests/*.py"),
    ],
)
def test_markup_is_taken_off(text, plain):
    assert shape(text) == [f"1 text {plain}"]


@pytest.mark.parametrize("text", ["__init__.py", "a/*.py and b/*.py", "**/*.py or **/*.js", "*.test.*", "`**a**`"])
def test_names_keep_their_marks(text):
    assert shape(text) == [f"1 text {text}"]


@pytest.mark.parametrize("mark", ["- ", "> ", "1. > ", "[", "![", "*a "])
def test_deep_nesting_hides_nothing(mark):
    assert shape(f"{mark * 500}a\n\nNever push.")[-1] == "3 text Never push."


def test_a_table_as_shown_is_still_a_table():
    assert [line.place for line in lines_of(as_shown("a | b\n--|--\nc | d"))] == ["header", "row"]


@given(st.lists(st.sampled_from([*"\n\n\r\t\x0c\u2028 >#|", "- ", "1. ", "```\n", "\n|-|\n", "Word"]), max_size=30))
def test_each_word_is_read_on_the_line_where_it_stands(pieces):
    text = "".join(pieces)
    read = {line.number: line.text.count("Word") for line in lines_of(text) if "Word" in line.text}
    assert read == {at: raw.count("Word") for at, raw in enumerate(text.split("\n"), 1) if "Word" in raw}
