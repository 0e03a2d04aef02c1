import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.case import Place
from foreman_daemon.core.paths import matches_pattern, protecting_pattern


@pytest.mark.parametrize(
    ("pattern", "matched", "passed"),
    [
        ("*.pem", "a/b.pem", "a/b.pem.txt"),
        ("*.pem", ".keys/.b.pem", "b.PEM"),
        ("keys/", "a/keys/b", "a/keys.txt"),
        ("keys/", "keys", "keys\n"),
        ("/keys", "keys/b", "a/keys/b"),
        ("db/*.sql", "db/a.sql", "db/old/a.sql"),
        ("db/**/*.sql", "db/a.sql", "a/db/a.sql"),
        ("db/**", "db/a/b", "db2/a"),
        ("db/**", "db/a", "db"),
        ("db/*", "db/a/b", "db"),
        ("[^a].py", "b.py", "a.py"),
        ("v[[:digit:]]", "v1", "vx"),
        (r"app/\[id\]", "app/[id]/page.tsx", "app/i/page.tsx"),
        ("!a", "!a", "b"),
        ("#a", "#a", "a"),
        ("{a,b}", "{a,b}", "a"),
        ("a[", "a[", "a"),
        ("caf\udce9*", "a\n/caf\udce9s", "cafe"),
        ("*a" * 30 + "*b", "a" * 250 + "b", "a" * 250),
        ("**/a/" * 30 + "b", "a/" * 2000 + "b", "a/" * 2000 + "c"),
    ],
    ids=lambda text: ascii(text[:20]),
)
def test_path_patterns(pattern, matched, passed):
    assert matches_pattern(matched, pattern) and not matches_pattern(passed, pattern)


@pytest.mark.parametrize("pattern", ["", "/", "./"])
def test_an_empty_pattern_matches_nothing(pattern):
    assert not matches_pattern("a/b", pattern)


@given(st.lists(st.sampled_from([*"*/a?[]\\!^-z&|~({\0", "**", "[:alpha:]"])).map("".join))
def test_no_pattern_keeps_the_next_from_protecting(pattern):
    place = Place(data_dir="/data", cwd="/shop", root="/shop", home="/home/me")
    assert protecting_pattern("/shop/db/a.sql", [pattern, "db/"], place)


def test_the_name_of_the_home_folder_is_no_pattern():
    place = Place(data_dir="/data", cwd="/shop", root="/shop", home=r"/home/CORP\me[1]")
    assert protecting_pattern(f"{place.home}/.ssh/config", ["~/.ssh"], place) == "~/.ssh"
