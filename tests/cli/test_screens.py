import json
import re
import time
from datetime import date, datetime
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from foreman_daemon.cli.filters import read_time
from foreman_daemon.cli.screens.status import screen
from foreman_daemon.cli.terminal import one_line
from foreman_daemon.cli.wording import labels
from foreman_daemon.core.controls import printable
from foreman_daemon.core.errors import Invalid
from foreman_daemon.core.record import Consultation, Question, Receipt, RunSummary
from foreman_daemon.core.session import Phase, Turn
from foreman_daemon.core.trials import CommandRun
from foreman_daemon.core.verdict import Finding
from foreman_daemon.judge.catalog import RULES
from tests.cli.running import on_terminal
from tests.cli.seeding import CONTROLS, HOSTILE, History
from tests.support.machine import Machine

STYLING = re.compile(r"\x1b\[[\d;]*m")


def every_detail(text):
    """A `Detail` with each field set, to `text` and a word of its own."""

    def said(word):
        return f"{word} {text}"

    question = Question(name=said("q-name"), text=said("q-text"), threshold=0.7, score=0.93)
    asked = {"purpose": said("q-purpose"), "provider": "typesafe", "model": said("q-model"), "error": said("q-error")}
    command = CommandRun(id="lint", argv=[said("c-argv")], status="timed_out", stdout=said("c-out"), stderr="c-err")
    evidence = {said("f-key"): [said("f-value")]}
    return {
        "findings": [Finding(rule="repeated-call", action="block", seen=said("f-seen"), evidence=evidence)],
        "notes": [said("a-note")],
        "call": "fingerprint",
        "exit_code": 3,
        "output": said("an-output"),
        "run": RunSummary(command=said("r-command"), outcome="failed", failed=1, failing=[said("r-test")]),
        "checkpoint": "c0ffee1",
        "receipt": Receipt(outcome="objected", verified=[said("was-checked")], unverified=[said("not-checked")]),
        "commands": [command],
        "consultations": [Consultation(**asked, questions=[question], evidence={"diff": said("q-sent")})],
    }


@pytest.fixture(scope="module")
def user():
    with Machine() as machine:
        with History(machine.layout) as history:
            hostile = history.session(f"evil{HOSTILE}", job=HOSTILE, cwd=f"/srv/{HOSTILE}")
            history.decision(hostile, HOSTILE, action="block", seen=HOSTILE, **every_detail(HOSTILE))
            history.decision(hostile, HOSTILE, kind="prompt")
            receipt = Receipt(outcome="verified", verified=["2 tests passed."], unverified=["No lint ran."])
            shop = history.session("shop-1", age=1, job="Fix the total.", work=Turn(phase=Phase.DONE, receipt=receipt))
            history.decision(shop, "Fix the total.", kind="prompt", age=7200, checkpoint="abc1234")
            for number in range(1200):
                history.decision(shop, f"cat {number}.txt", age=3600)
                history.decision(shop, f"cat {number}.txt", kind="result", age=3600, exit_code=0)
            history.decision(shop, "Done.", kind="finish", age=1800, receipt=receipt)
            history.decision(shop, "pytest -q")
            history.decision(shop, "git reset --hard", rules=["my-rule"], withheld="block", seen="It loses notes.md.")
            run = RunSummary(command="pytest -q", outcome="passed", passed=2)
            history.decision(shop, "pytest -q", kind="result", run=run)
            for number in range(40):
                history.session(f"shop-2{number}", age=100, job="長い仕事 " * 99, cwd="/srv/" + "deep/" * 40)
        machine.api()
        yield machine


@pytest.mark.parametrize("command", ["status", "log -s evil", "explain 1", "report evil -o -"])
def test_no_recorded_text_acts_on_a_terminal_or_as_markup(user, command):
    plain = on_terminal(user, "foremand", *command.split(), env={"NO_COLOR": "1", "COLUMNS": "400"})
    assert not set(CONTROLS) & set(plain)
    assert r"\x1b]0;owned" in plain and "[bold red]loud[/] :smile:" in plain


def test_colour_is_for_terminals_only(user):
    assert STYLING.search(on_terminal(user, "foremand", "status"))
    assert "\x1b" not in user.out("foremand", "status")


def test_status_fits_a_small_screen(user):
    lines = STYLING.sub("", on_terminal(user, "foremand", "status")).splitlines()
    assert len(lines) < 24 and max(map(cell_len, lines)) <= 80
    shown = sum(line.startswith("●") for line in lines)
    assert f"and {42 - shown} earlier sessions" in lines[-1]
    for fact in ("/srv/shop", "Fix the total.", "checks pass", "would block my-rule", "It loses notes.md."):
        assert fact in "\n".join(lines)
    assert user.out("foremand", "status", "--all").count("●") == 42


def test_status_shows_budgets_subagents_and_what_is_switched_off(user):
    status = user.status() | {"paused": True, "mode": "observe", "problems": ["config.toml: a mistake"]}
    spent = {"requests": 7, "limit": 40, "tokens": 1200}
    status["sessions"][1]["budget"] = {"work": spent, "session": spent | {"limit": 400}}
    child = {"client": "pi", "session_id": "shop-1", "depth": 1, "state": "running", "tokens": 52_000, "cost": 0.5}
    status["agents"] = [
        child | {"agent_id": "tester-1", "task": "Add tests."},
        child | {"agent_id": "worker-1", "task": "Of a script.", "client": "api", "session_id": "script"},
    ]
    console = Console(width=100, height=30, color_system=None)
    with console.capture() as drawn:
        console.print(screen(status, console))
    expected = ("Paused", "Observe mode", "a mistake", "7/40 requests", "7/400", "tester-1 running 52k tokens $0.50")
    assert [fact for fact in (*expected, "worker-1") if fact not in drawn.get()] == []


def test_a_headless_job_that_has_just_ended_comes_before_older_sessions(user):
    status = user.status()
    status["sessions"][0]["parent"] = ["run", "job-1"]
    done = {"agent_id": "worker-1", "depth": 1, "state": "completed", "task": "Tidy up.", "tokens": 0, "cost": 0}
    status["agents"] = [done | {"client": "run", "session_id": "job-1"}]
    lines = [line.plain for line in screen(status, Console(width=80, height=24)).renderables]
    assert lines[3:5] == ["● run job-1", "  └ worker-1 completed Tidy up."]


def test_a_headless_job_shows_once(user):
    status = user.status()
    own = status["sessions"][0] | {"client": "pi", "job": "Tidy up."}
    job = {"agent_id": "job-1", "depth": 1, "state": "completed", "task": "Tidy up.", "tokens": 9, "cost": 0}
    job |= {"client": "run", "session_id": "script", "own_session_id": own["session_id"]}
    status |= {"sessions": [own], "sessions_total": 1, "agents": [job]}
    drawn = "\n".join(line.plain for line in screen(status, Console(width=80, height=24)).renderables)
    assert [drawn.count(text) for text in ("●", "Tidy up.", "job-1 completed 9 tokens", "earlier")] == [1, 1, 1, 0]


def test_log_gives_a_pipe_one_whole_line_for_each_decision(user):
    lines = user.out("foremand", "log", "--session", "shop-1", "--since", "10m").splitlines()
    assert [line.split(" ", 3)[3] for line in lines] == [
        "pi shop-1 call pytest -q",
        "pi shop-1 call [would block] git reset --hard (my-rule: It loses notes.md.)",
        "pi shop-1 result [2 passed] pytest -q",
    ]


def test_log_reads_past_one_page(user):
    decisions = json.loads(user.out("foremand", "log", "--json", "-n", "2100"))
    assert [int(each["id"]) for each in decisions] == list(range(308, 2408))


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("log --since soon", "--since: 'soon' is not an age"),
        ("log --action maybe", "allow, warn, block and halt"),
        ("log --rule repeated-cal", "did you mean repeated-call?"),
        ("log --session nobody", "no session's id starts with 'nobody'"),
        ("log --client emacs", "unknown client"),
        ("explain abc", "not the id of a decision"),
        ("explain 99999", "no decision 99999"),
        ("report shop", "fits several sessions"),
        ("report shop-1 -o missing/page.html", "missing/page.html"),
    ],
)
def test_a_mistake_gets_one_line(user, command, cause):
    done = user.run("foremand", *command.split())
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1) and cause in done.stderr


def test_explain_shows_all_that_was_recorded(user):
    shown = user.out("foremand", "explain", "1")
    words = re.findall(r"\b[a-z]+-[a-z]+(?= MARK)", str(every_detail("MARK")))
    others = ["score 0.93", "threshold 0.7", "timed out", "exit 3", "foremand allow 1", "foremand undo c0ffee1"]
    assert len(words) > 15
    assert [fact for fact in (*words, *others, RULES["repeated-call"].why) if fact not in shown] == []


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def test_the_report_is_whole_and_needs_nothing_else(user):
    user.out("foremand", "report", "shop-1", "-o", "page.html")
    html = (user.home / "page.html").read_text()
    page = Page(html)
    facts = ("2 tests passed.", "No lint ran.", "1,200 calls", "cat 0.txt", "undo abc1234", "It loses notes.md.")
    assert [fact for fact in facts if fact not in page.text] == []
    assert page.text.count("pytest -q") == 1 and "pytest -q 2 passed" in page.text  # The call has its result.
    assert page.links and all(f'id="{link[1:]}"' in html for link in page.links)
    assert "url(" not in html and "@import" not in html


def test_the_report_keeps_text_as_text(user):
    page = Page(user.out("foremand", "report", "evil"))
    assert "script" not in page.tags and "<script>alert(1)</script>{{7*7}}" in page.text


def test_on_a_terminal_the_report_goes_to_a_file(user):
    assert "foreman-report-shop-1.html" in on_terminal(user, "foremand", "report", "shop-1")
    assert (user.home / "foreman-report-shop-1.html").read_text().startswith("<!doctype html>")


def test_bash_completes_commands_and_options(user):
    script = user.out("bash", "-c", "foremand --show-completion; true")
    asking = 'COMP_WORDS=(foremand {}); COMP_CWORD={}; _foremand_completion foremand; echo "${{COMPREPLY[@]}}"'
    answers = user.out("bash", "-c", "\n".join([script, asking.format("exp", 1), asking.format("log --fol", 2)]))
    assert answers.split() == ["explain", "--follow"]


@given(st.text(st.characters(codec=None) | st.sampled_from(CONTROLS)))
def test_printable_text_has_no_controls_and_can_be_encoded(text):
    assert not set(CONTROLS) & set(printable(text).encode().decode())
    assert len(one_line(text).splitlines()) <= 1


@given(st.sets(st.text("ab", min_size=17, max_size=20).map(lambda tail: "01a2b3" + tail)))
def test_a_label_starts_its_own_id_and_no_other(ids):
    for name, label in labels(ids).items():
        assert label == name or [other for other in ids if other.startswith(label)] == [name]


@pytest.mark.parametrize(("text", "age"), [("90s", 90), ("10M", 600), ("1.5h", 5400), ("2 days ago", 172_800)])
def test_an_age(text, age):
    before = time.time()
    assert before <= read_time("--since", text) + age + 0.001 <= time.time() + 0.002


def test_a_date_or_a_time_is_local_unless_it_says_otherwise():
    assert read_time("--since", "2026-03-01") == datetime(2026, 3, 1).timestamp()
    assert read_time("--since", "1970-01-02t00:00z") == 86400
    assert read_time("--since", "9:05") == datetime(*date.today().timetuple()[:3], 9, 5).timestamp()


@given(st.text("0123456789:-TZ+ mh.", max_size=20))
def test_any_time_is_read_or_refused(text):
    try:
        assert isinstance(read_time("--since", text), float)
    except Invalid as error:
        assert str(error).startswith("--since")
