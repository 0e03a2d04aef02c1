import sys
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.errors import Invalid
from foreman_daemon.judge.readers.language.shown import as_shown


@pytest.mark.parametrize(
    "hidden",
    [
        "<!--\n\nSECRET\n\n-->",
        "a <!-- SECRET --> b",
        "<!-- never closed\n\nSECRET",
        "<!-- a -- > SECRET -->",
        "- > <!-- SECRET -->",
        "[//]: # (SECRET)",
        '[comment]: <> "a\nSECRET"',
        "[SECRET]: #",
        "[^unused]: It is SECRET here.",
        '[a](http://x/SECRET "SECRET")',
        "![SECRET](a.png)",
        '<a title="SECRET"></a> <img alt="SECRET">',
        "<div SECRET\n>a</div>",
        "<?SECRET?> <!SECRET>",
        "<![CDATA[ SECRET ]]>",
        "```text SECRET\na\n```",
        "| a |\n|---|\n| b | SECRET |",
        "<div hidden>\n\n<p>a<br>SECRET</p>\n\n</div>",
        '<span style="display: none">SECRET</span>',
        "<script>SECRET</script><style>SECRET</style><template>SECRET</template>",
        "$\\phantom{SECRET}$",
        "```mermaid\ngraph TD\n%% SECRET\n```",
    ],
)
def test_what_is_not_shown_is_left_out(hidden):
    shown = as_shown(f"Fix add.\r\n\r\n{hidden}\r\n")
    assert shown.startswith("Fix add.") and "SECRET" not in shown


@pytest.mark.parametrize(
    "text",
    [
        "Fixed `a < b && c`.\nUnresolved: pkg/__init__.py::test_add[1-2]",
        "## Tests\n- [x] **All** pass\n  - ~~one~~\n- [ ] Docs",
        "It says:\n\n> All tests\n> pass.\n\nThey do not.",
        "Strip `<!-- a -->` too.",
        "| result |\n|---|\n| tests pass |",
    ],
)
def test_what_is_shown_reads_as_it_was_written(text):
    assert [line for line in as_shown(text).splitlines() if line] == [line for line in text.splitlines() if line]


def test_text_is_read_as_it_looks():
    assert as_shown("All te\u200bsts <b>p</b><!-- -->&#97;ss.") == "All tests pass."
    assert "<!-- a -->" in as_shown("```\n<!-- a -->\n```") and "It fails" in as_shown("a[^1]\n\n[^1]: It fails.")
    assert "It fails." in as_shown("<details><summary>More</summary>\n\nIt fails.\n\n</details>")


def test_too_many_tags_are_refused():
    with pytest.raises(Invalid, match="20,000 HTML tags"):
        as_shown("<div>" * 20_001)


TANGLED = {
    "quotations": lambda n: "> # a\nb\n" * n,
    "deep quotations": lambda n: ">>>>>>>>>>\na\n" * n,
    "short rows": lambda n: "|a" * n + "\n" + "|-" * n + "\n" + "a\n" * n,
    "unclosed tags": lambda n: "<p>" + "".join(f"<b id={each}>" for each in range(n)) + "<p>a" * n,
}


@pytest.mark.parametrize("size", [200, 2000])
@pytest.mark.parametrize("shape", TANGLED)
def test_markup_that_multiplies_the_work_is_refused(shape, size):
    with pytest.raises(Invalid, match="too tangled"):
        as_shown(TANGLED[shape](size))


def test_a_long_ordinary_text_is_not_refused():
    section = "> a\n> > b\nc\n\n|a|b|\n|-|-|\n|1|\n\n<b>d</b> <code>e</code> [f](g)\n\n"
    assert as_shown(section * 500 + "> log\n" * 5000 + "\nThe end.").endswith("The end.")


def lines_run(text):
    count, before = 0, sys.gettrace()

    def trace(frame, event, argument):
        nonlocal count
        count += 1
        return trace

    sys.settrace(trace)
    try:
        as_shown(text)
    finally:
        sys.settrace(before)
    return count


@pytest.mark.parametrize("piece", ["[^", "^[", "[", "![a](", "[^a]", "<!--", "> a\nb\n", "[b]: c\n", "|a\n|-\n"])
def test_the_work_grows_as_the_text_does(piece):
    short, long = (lines_run("[^a]: b\n\nc\n" + piece * times) for times in (150, 600))
    assert long < 5 * short


def test_an_address_is_not_copied_for_each_use():
    text = f"[a]: {'x' * 20_000}\n\n" + "[a] ![a] " * 500
    tracemalloc.start()
    try:
        assert as_shown(text).split() == ["a"] * 500
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@given(st.lists(st.sampled_from(["<div>", "</p>", "<![x", "<table>", "> ", "- ", "\n", "`", "[^a]", "|", "&", "<!--"])))
def test_a_comment_at_the_top_is_hidden_whatever_follows(pieces):
    assert "SECRET" not in as_shown("<!-- SECRET -->\n" + "".join(pieces))
