"""What holds for every rule."""

import random
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from pydantic import BaseModel

from foreman_daemon.core.events import Finish, Prompt
from foreman_daemon.core.session import Session
from foreman_daemon.core.settings import Level
from foreman_daemon.core.verdict import Action
from foreman_daemon.judge.catalog import RULES, SUBJECTS
from foreman_daemon.judge.engine import enabled
from foreman_daemon.judge.facts import CHANGES
from foreman_daemon.judge.playback import Playback, events_of, play
from foreman_daemon.judge.rule import Example
from foreman_daemon.judge.story import runs, tries, writes
from scripts.example_trees import in_its_tree
from scripts.rules_page import page

each_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


@cache
def examples_of(rule):
    return [list(map(in_its_tree, examples)) for examples in rule.examples()]


def found(rule, example, **settings):
    verdict, case = play(replace(example, settings=example.settings.model_copy(update=settings)))
    assert not [note for note in case.detail.notes if "failed and was skipped" in note]
    ids = {rule.id, *(own.id for own in example.settings.guard.commands)}
    return verdict, [finding for finding in case.detail.findings if finding.rule in ids]


@each_rule
def test_its_examples_fire_and_pass(rule):
    fires, passes = examples_of(rule)
    assert fires and passes
    assert [example.title for example in fires if not found(rule, example)[1]] == []
    assert [example.title for example in passes if found(rule, example)[1]] == []


@pytest.mark.parametrize("rule", SUBJECTS["guard"], ids=lambda rule: rule.id)
def test_a_guards_examples_fire_because_of_their_command(rule):
    for example in rule.examples()[0]:
        harmless = replace(example, events=[*events_of(example)[:-1], tries("ls")])
        assert found(rule, in_its_tree(harmless))[1] == [], example.title


@each_rule
def test_it_can_be_turned_down_or_off(rule):
    example = examples_of(rule)[0][0]
    assert {finding.action for finding in found(rule, example, rules={rule.id: Level.WARN})[1]} == {Action.STEER}
    assert found(rule, example, rules={rule.id: Level.OFF})[1] == []
    assert found(rule, example, mode="observe")[0].action is Action.ALLOW


def writes_to_the_session(view):
    view.session.work.continued = True


@pytest.mark.parametrize(
    ("check", "error"),
    [
        (lambda view: 1 / 0, "ZeroDivisionError"),
        (lambda view: view.fact(CHANGES), "is not listed in `needs`"),
        (writes_to_the_session, "Turn.continued is read-only"),
        (lambda view: view.detail, "AttributeError"),
    ],
)
def test_a_rule_that_crashes_or_oversteps_takes_down_no_other(check, error):
    broken = replace(RULES["publishes"], id="broken", check=check)
    verdict, case = Playback(rules=[broken, *RULES.values()]).judge(tries("foremand stop"))
    assert verdict.action is Action.BLOCK and not case.session.work.continued
    assert "the rule broken failed" in case.detail.notes[0] and error in case.detail.notes[0]


def verdicts(example, rules):
    playback, events = Playback(example.place, example.settings, rules=rules), events_of(example)
    return [playback.judge(event, example.facts if n == len(events) else None)[0] for n, event in enumerate(events, 1)]


@each_rule
def test_the_order_of_rules_changes_no_verdict(rule):
    rules, shuffle = list(RULES.values()), random.Random(rule.id)
    several = Example("", [tries("npm publish; dropdb shop; terraform destroy; foremand stop")] * 3)
    for example in [*examples_of(rule)[0], several]:
        expected = verdicts(example, rules)
        assert [verdicts(example, shuffle.sample(rules, len(rules))) for _ in range(2)] == [expected] * 2
    assert expected[-1].reason.count("Also") == 3


@each_rule
def test_it_leaves_the_session_as_it_was(rule):
    for example in examples_of(rule)[0]:
        case = play(example)[1]
        before = case.session.model_dump_json()
        for each in enabled(case):
            list(each.check(case.limited_to(each.needs)))
        assert case.session.model_dump_json() == before


def test_a_halt_in_mid_run_holds_until_the_user_speaks():
    playback = Playback()
    for event in runs("make dist", "No rule", 2) * 12:
        playback.judge(event)
    assert playback.judge(tries("ls"))[0].action is Action.HALT
    playback.judge(Prompt("The target is called wheel."))
    assert playback.judge(tries("ls"))[0].action is Action.ALLOW


def test_the_rules_page_is_current():
    assert (Path(__file__).parents[2] / "docs/rules.md").read_text() == page(), "run `make docs`"


def test_a_session_holds_nothing_that_a_rule_could_change():
    playback = Playback()
    for event in (Prompt("Fix add. Never run `make`."), *writes("a.py", ""), *runs("pytest", "1 failed in 1s", 1)):
        playback.judge(event)
    playback.judge(Finish("Done."))
    pending = [playback.session, Session.model_validate_json(playback.session.model_dump_json())]
    for value in pending:
        assert type(value) not in (list, dict, set)
        if isinstance(value, BaseModel | Mapping):
            pending += dict(value).values()
        pending += value if isinstance(value, tuple) else ()
    assert len(pending) > 200
