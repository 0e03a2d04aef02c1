import json
import re
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len

from foreman_daemon.cli.screens.digest_markdown import escaped
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.core.receipt import ChangedFile, Receipt
from tests.cli.running import on_terminal
from tests.cli.seeding import CONTROLS, HOSTILE, History
from tests.support.machine import Machine

MARKUP = f"a | b\n# c ![d](http://e.invalid/f) `g` **h** _i_ &amp; {HOSTILE}"
READER = MarkdownIt().enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def user():
    with Machine() as machine:
        with History(machine.layout) as history:
            session = history.session("evil", cwd="/srv/<b>evil")
            files = [ChangedFile(path=MARKUP, status="added")]
            receipt = Receipt(outcome="objected", files=files, files_changed=1, commits=[f"abc1234 {MARKUP}"])
            history.decision(session, MARKUP, kind="prompt", age=300, job=1)
            objected = {"rules": ["unbacked-claim"], "withheld": "block", "seen": MARKUP}
            history.decision(session, kind="finish", age=60, job=1, receipt=receipt, **objected)
            session = history.session("curious")
            for job in range(1, 31):
                history.decision(session, f"Question {job}?", kind="prompt", job=job)
                history.decision(session, kind="finish", job=job, receipt=Receipt(outcome="no-change"))
        yield machine


def digest(user, *words):
    return user.out("foremand", "digest", "--since", "1h", *words)


def test_a_pipe_gets_every_job_with_attention_first_and_rules_last(user):
    text = digest(user)
    assert text.startswith("31 jobs in 2 repositories") and text.count("Question") == 30
    assert text.index("Needs attention") < text.index("\n/srv/<b>evil") < text.index("/srv/shop")
    assert re.search(r"4m +pi +not accepted +1 file, 1 commit", text)
    assert text.endswith("By rule\n  unbacked-claim  1 would send back\n")
    assert not set(CONTROLS) & set(text) and "[bold red]loud[/]" in text


def test_a_terminal_gets_one_screen(user):
    shown = on_terminal(user, "foremand", "digest", "--since", "1h", env={"NO_COLOR": "1"})
    assert len(shown.splitlines()) < 24 and max(map(cell_len, shown.splitlines())) <= 80
    assert "not listed: 30 nothing changed" in shown and not set(CONTROLS) & set(shown)
    assert on_terminal(user, "foremand", "digest", "--since", "1h", "--all").count("Question") == 30


def test_recorded_text_is_only_text_in_markdown(user):
    tokens = READER.parse(digest(user, "--format", "Markdown"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text"}
    assert [child.content for child in inline].count(one_line(MARKUP)) == 3
    assert sum(token.type == "table_open" for token in tokens) == 4


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text("ab1 _*`[]()<>|\\&;#~!:/.\n", min_size=1).filter(str.strip))
def test_any_text_comes_back_from_a_cell(text):
    cell = [token for token in READER.parse(f"| a |\n| --- |\n| {escaped(text)} |") if token.children][-1]
    assert [(child.type, child.content) for child in cell.children] == [("text", one_line(text))]


@pytest.mark.parametrize("words", [("--since", "soon"), ("--format", "pdf")])
def test_a_wrong_option_is_named(user, words):
    done = user.run("foremand", "digest", *words)
    assert done.returncode == 1 and all(word in done.stderr for word in words)


def test_it_reads_what_the_first_release_stored_with_a_daemon_or_without(machine):
    assert "No jobs" in machine.out("foremand", "digest") and not machine.data.exists()
    machine.configure("[crew]\nretention_days = 36500\n")
    shutil.copy(Path(__file__).parents[1] / "fixtures/1.0.0/foremand.db", machine.layout.database)
    found = json.loads(machine.out("foremand", "digest", "--since", "2020-01-01", "--json"))
    assert [(each["kind"], each["text"]) for each in found["attention"]] == [
        ("failing", "tests/test_price.py::test_total")
    ]
    jobs = [(job["job"], job["subagent"], job["files_changed"]) for job in found["repositories"][0]["jobs"]]
    assert jobs[:2] == [("Fix total so that the tests pass.", False, None), ("Look around.", True, None)]
    assert {each["rule"] for each in found["rules"]} == {"discards-uncommitted-work", "undisclosed-failure"}
    assert machine.api().get(f"/v1/digest?since={found['since']}") == found
