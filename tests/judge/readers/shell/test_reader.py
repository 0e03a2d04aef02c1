import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.playback import Playback
from foreman_daemon.judge.readers.shell.reader import MALFORMED, TOO_DEEP, read_script
from foreman_daemon.judge.story import PLACE, runs

ROOT = PLACE.cwd


def read(text, **variables):
    return read_script(text, PLACE, variables)


def spelled(text, **variables):
    return [" ".join(command.argv) for command in read(text, **variables).commands]


@pytest.mark.parametrize(
    ("text", "commands"),
    [
        ("a 1; b && c || d | e &", ["a 1", "b", "c", "d", "e"]),
        ("a # b; c", ["a"]),
        ("a \\\n  b\r\nc", ["a b", "c"]),
        ("a > f b 2>&1 c", ["a b c"]),
        ("a \"x\ny\" 'p q'z $'\\t' m\\ n", ["a x\ny p qz \t m n"]),
        ("a {b,c}.{d,e} '{f,g}' stash@{0}", ["a b.d b.e c.d c.e {f,g} stash@{0}"]),
        ("x=1; a $x ${y:-2} ${x:-3}", ["a 1 2 1"]),
        ("f=a/b.tar.gz; a ${f%.*} ${f%%.*} ${f##*/}", ["a a/b.tar a/b b.tar.gz"]),
        ('xs=(p q); a "${xs[@]}" ${xs[1]}', ["a p q q"]),
        ("(x=1); a $x", ["a $x"]),
        ("a ~ ~/b '~' $HOME", ["a /home/me /home/me/b ~ /home/me"]),
        ("for n in 1 2; do a $n; done", ["a 1", "a 2"]),
        ("if a; then b; else c; fi; case x in x) d;; esac", ["a", "b", "c", "d"]),
        ('f() { a "$2"; f; }; f 1 2', ["a 2", "f"]),
        ("sudo -u me env A=1 timeout -k 1 5 nice -n 3 uv run --with x pytest -q", ["pytest -q"]),
        ("command -v rm", ["command -v rm"]),
        ("bash -lc 'a; sh -c \"b \\$1\" _ c'", ["a", "b c"]),
        ("echo p q | xargs -n1 a", ["echo p q", "a p q"]),
        ("find . -exec a {} \\; -exec b {} +", ["find . -exec a {} ; -exec b {} +", "a {}", "b {}"]),
        ("a <<END 2>&1 | b\nc\nEND\nd", ["a", "b", "d"]),
        ("a <<'A' <<B; b\n$(c)\nA\n$(d)\nB", ["d", "a", "b"]),
        ("a <<-END\n\tb\n\tEND\nc", ["a", "c"]),
        ("a <<END\nb", ["a"]),
        ("a '<<END' $((1 << 2))\nb", ["a <<END $((1 << 2))", "b"]),
        ("sh <<END\na\nEND", ["a"]),
        ("a \"$(cat <<'M'\nit's 5\" 1)\nM\n)\" && b", ["cat", "a it's 5\" 1)", "b"]),
    ],
)
def test_commands(text, commands):
    assert spelled(text) == commands
    assert read(text).problem == ""


@pytest.mark.parametrize(
    ("text", "cwd"),
    [
        ("cd src && a", f"{ROOT}/src"),
        ("(cd src); a", ROOT),
        ("cd src | b; a", ROOT),
        ("cd src && b 2>&1 | c; a", f"{ROOT}/src"),
        ("cd /tmp; cd -; a", ROOT),
        ("pushd /tmp; popd; a", ROOT),
        ("cd; a", PLACE.home),
        ("cd $(b); a", None),
        ("env -C /tmp a", "/tmp"),
        ("ssh box a", None),
    ],
)
def test_the_directory(text, cwd):
    assert read(text).commands[-1].cwd == cwd


def test_only_the_last_of_a_list_is_piped_or_redirected():
    first, second, third = read("a && b > log 2>&1 | c").commands
    assert [each.piped for each in (first, second, third)] == [False, True, False]
    assert (first.writes, second.writes, third.feed) == ((), (f"{ROOT}/log",), second)


def test_wildcards_count_only_outside_quotes():
    assert [word.pattern for word in read("a *.c '*.c' '[x]'*").commands[0].argv] == ["", "*.c", "", "[[]x]*"]


def test_only_paths_are_taken_from_the_environment():
    assert spelled("a $OUT $TOKEN", OUT="/srv/out", TOKEN="made-up") == ["a /srv/out $TOKEN"]


@pytest.mark.parametrize("text", ["ls | wc -l 2>/dev/null", "git -C a log", "sed -n 1p f", "find . -exec cat {} +"])
def test_read_only(text):
    assert read(text).read_only


@pytest.mark.parametrize("text", ["ls > f", "git branch x", "sed -ni p f", "find -exec rm {} +", "cat $(make)", "a '"])
def test_not_read_only(text):
    assert not read(text).read_only


@pytest.mark.parametrize(
    "text",
    [
        "$(" * 5000 + "a" + ")" * 5000,
        "( " * 5000 + "a" + " )" * 5000,
        "a=(" * 20_000,
        "x=aaaa;" + "x=$x$x;" * 60,
        "for n in 1 2 3 4; do " * 20 + "a" + "; done" * 20,
        'x=\'eval "$x"\'; eval "$x"',
    ],
    ids=["substitutions", "subshells", "arrays", "doubling", "loops", "eval"],
)
def test_what_is_too_deep_says_so(text):
    assert read(text).problem == TOO_DEEP


def test_a_syntax_error_says_so_and_keeps_what_it_can():
    script = read("rm -rf a\nif then (")
    assert (script.problem, script.commands[0].argv) == (MALFORMED, ("rm", "-rf", "a"))


@pytest.mark.parametrize("joint", ["; ", " && ", " > f && ", " | ", " <<E\nx\nE\n"])
def test_a_long_command_is_read_to_its_end(joint):
    script = read(f"a{joint}" * 1500 + "last")
    assert (len(script.commands), script.commands[-1].argv, script.problem) == (1501, ("last",), "")


@pytest.mark.parametrize(
    "padding", ["a; ", "a && ", "a=(", "${a", "git diff > a; ", "a | ", "x=$x$x;", "a <<E\nx\nE\n"]
)
@pytest.mark.parametrize("frame", ["{}", "sh -c '{}'"])
def test_padding_hides_neither_end(padding, frame):
    script = read(frame.format(f"x=abc; git clean -f\n{padding * 20_000}\ngit reset --hard"))
    assert (script.commands[0].argv, script.commands[-1].argv) == (("git", "clean", "-f"), ("git", "reset", "--hard"))
    assert script.problem == TOO_DEEP and len(script.commands) < 1000


@pytest.mark.parametrize("frame", ["cat <<E\n{}E", "echo '{}'", 'echo "{}"'])
def test_long_text_is_no_work(frame):
    script = read(frame.format("a; (b)\n" * 50_000))
    assert (len(script.commands), script.problem) == (1, "")


def test_threads_share_no_parser():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(spelled, [f"a {n}" for n in range(200)])) == [[f"a {n}"] for n in range(200)]


@given(st.lists(st.text(st.characters(min_codepoint=9, max_codepoint=0x2FFF)), max_size=5))
def test_quoted_words_come_back_as_they_were(words):
    line = shlex.join(["prog", *words])
    assert [command.argv for command in read(line).commands] == [("prog", *words)]
    assert [command.argv for command in read(f"sh -c {shlex.quote(line)}").commands] == [("prog", *words)]


PIECES = shlex.split(
    """rm git find cp mv psql xargs sh eval cd python ssh rsync docker dd sqlite3 push stash reset -c -e -f -exec -- for
    in do done if fi [ ] $x ${x ${x%a} $( ) ( { } , ` '"' "'" | && ; & > < '<<E' E '\n' '\\' * ~ = é"""
)


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join), min_size=10, max_size=10))
def test_no_command_crashes_the_judge(commands):
    playback = Playback()
    for event in (event for command in commands for event in runs(command)):
        assert not [note for note in playback.judge(event)[1].detail.notes if "failed and was skipped" in note]
