"""A secret that only another line gives away, in each way that a part of a file is shown."""

import json
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.core.changes import Change
from foreman_daemon.core.redaction import MARK, redact, redact_lines, redact_parts, redact_words
from foreman_daemon.judge.readers.code.marks import Surroundings, read_marks
from foreman_daemon.judge.readers.diff import file_diff, shown_diff

OLD, NEW = "Old4" + "Qm2xVb71", "New7" + "Zq9Kw3Hn"
FORMS = [
    "env:\n- name: DB_PASSWORD\n  value: @\n- name: PORT\n",
    "env:\r\n  - name: API_TOKEN\r\n    value: '@' # staging\r\n",
    "API_KEY = (\n    '@'\n)\n",
    "db:\n  password: >-\n    @",
    '{"client_secret":\n\t"@"}\n',
    "tool --password \\\n  @ --verbose\n",
    "curl x \\\n  -H 'Accept: text/html' \\\n  -u ann:@\n",
]
COMMANDS = [
    "git diff --no-index old.txt new.txt",
    "git diff --no-index --color=always old.txt new.txt",
    "git diff --no-index --word-diff=plain old.txt new.txt",
    "diff -u /dev/null new.txt; diff -u old.txt /dev/null",
    "git merge-file -p old.txt base.txt new.txt",
    "cat -n new.txt",
    "grep -Hn -A9 . new.txt",
    "grep -H -m1 -A9 . new.txt",
]


def leaks(text):
    return OLD in text or NEW in text


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("form", FORMS)
def test_in_the_output_of_a_real_command(form, command, tmp_path):
    for name, value in (("old", OLD), ("new", NEW), ("base", "unset")):
        (tmp_path / f"{name}.txt").write_bytes(form.replace("@", value).encode())
    output = subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True).stdout.decode()
    assert leaks(output)
    assert not leaks(redact(output)) and not leaks(redact(json.dumps({"output": output})))


@pytest.mark.parametrize("lines", [" 8 {}\n-9 {}\n+9 {}\n", "  8  {}\n  9 -{}\n  9 +{}\n"])
def test_in_a_diff_with_line_numbers(lines):
    lines = lines.format("- name: DB_PASSWORD", "  value: {}", "  value: {}")
    assert redact(lines.format(OLD, NEW)) == lines.format(MARK, MARK)


def test_a_diff_of_ordinary_code_is_left_alone():
    diff = "@@ -1,3 +1,3 @@\n token = (\n-    next(tokens)\n+    tokens[0]\n )\n-x = a[-1]\n+sha = '3f786850e387550f'\n"
    assert redact(diff) == diff


@pytest.mark.parametrize("others", [0, 2000])
@pytest.mark.parametrize("form", FORMS)
def test_our_own_diff_shows_that_a_secret_was_replaced(form, others):
    before, after = (f"{value[:3]}\n" * others + form.replace("@", value) for value in (OLD, NEW))
    shown = file_diff(Change("deploy", "modified", before, after))
    assert not leaks(shown) and [line[0] for line in shown.split("\n") if MARK in line] == ["-", "+"]


def test_a_value_that_is_shown_beside_a_change_without_its_name():
    before = f"- name: DB_PASSWORD\n  value: {OLD}\n- name: PORT\n  value: 80\n"
    shown = shown_diff([Change("deploy.yaml", "modified", before, before.replace("80", "81"))], 1000)
    assert shown == f"modified: deploy.yaml\n@@\n   value: {MARK}\n - name: PORT\n-  value: 80\n+  value: 81"


def test_a_quotation_loses_the_secrets_of_its_file():
    parts = [f"value: {OLD}", OLD[:9], "PORT", "password"]
    files = [FORMS[0].replace("@", OLD), "password = 'password'"]
    assert redact_parts(parts, files) == [f"value: {MARK}", MARK, "PORT", "password"]


def test_a_mark_quotes_no_secret():
    committed, users = (FORMS[0].replace("@", value) for value in ("", OLD))
    around = Surroundings(committed={"deploy.yaml": committed})
    (mark,) = read_marks([Change("deploy.yaml", "modified", users, committed)], around).marks
    assert mark.text.endswith(f"value: {MARK}")


LINES = st.lists(st.sampled_from(["a", "b", "", "-", "@@ -1 +1 @@", "\x0c", FORMS[2].replace("@", OLD)]), max_size=12)


@given(LINES, LINES)
def test_a_diff_has_only_the_redacted_lines_of_its_sides(old, new):
    before, after = "\n".join(old), "\n".join(new)
    assert len(redact_lines(before)) == before.count("\n") + 1
    sides = {"-": redact_lines(before), "+": redact_lines(after), " ": redact_lines(after), "@": ["@"]}
    shown = file_diff(Change("a", "modified", before, after))
    assert not leaks(shown) and all(line[1:] in sides[line[0]] for line in shown.split("\n")[1:])


@pytest.mark.parametrize(
    ("words", "stored"),
    [
        (["mysql", "-uroot", "-pZq7 x9;Kw", "shop"], ["mysql", "-uroot", "-p[redacted]", "shop"]),
        (["curl", "-H", "A: b", "-u", "me:Zq7x9Kw"], ["curl", "-H", "A: b", "-u", "me:[redacted]"]),
        (["docker", "login", "-u", "me", "-p", "Zq7x9Kw"], ["docker", "login", "-u", "me", "-p", "[redacted]"]),
        (["pytest", "-p", "xdist", "-k", "mysql"], ["pytest", "-p", "xdist", "-k", "mysql"]),
    ],
)
def test_a_short_flag_among_separate_words_is_read_by_its_program(words, stored):
    assert redact_words(words) == stored
