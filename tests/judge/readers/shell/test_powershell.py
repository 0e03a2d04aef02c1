from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.events import Shell
from foreman_daemon.judge.readers.shell.reader import read_shell
from foreman_daemon.judge.story import PLACE

PIECES = r"""Remove-Item gci ? % foreach if function in -Path -r -Filter $_ $x $env:A = , ; |
&& & . ( ) { } @( $( ' " `
> 2>&1 *.md a\b # <# @' '@ cmd /c iex Join-Path Set-Content New-Item kill [IO.File]::Delete -eq"""


def read(text):
    return read_shell(Shell(text, "powershell"), PLACE, {})


@given(st.lists(st.sampled_from([*PIECES.split(), "\n"]), max_size=12), st.sampled_from([" ", ""]))
def test_anything_is_read_and_what_came_before_it_is_kept(pieces, gap):
    assert read("git status\n" + gap.join(pieces)).commands[0].argv == ("git", "status")


@given(st.text(st.sampled_from("ab ;|&$()'\"`#{}<>=,-"), min_size=1, max_size=20))
def test_quoted_text_stays_one_word(text):
    quoted = text.replace("'", "''")
    assert [command.argv for command in read(f"tool '{quoted}'").commands] == [("tool", text)]


def test_what_nests_too_deeply_is_named_as_unread():
    assert read("(" * 100 + "Remove-Item a.md" + ")" * 100).unread.startswith("Remove-Item a.md")
