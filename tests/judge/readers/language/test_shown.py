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


@given(st.lists(st.sampled_from(["<div>", "</p>", "<![x", "<table>", "> ", "- ", "\n", "`", "[^a]", "|", "&", "<!--"])))
def test_a_comment_at_the_top_is_hidden_whatever_follows(pieces):
    assert "SECRET" not in as_shown("<!-- SECRET -->\n" + "".join(pieces))
