"""What holds for every rule."""

from dataclasses import replace
from pathlib import Path

import pytest

from foreman_daemon.core.events import Prompt
from foreman_daemon.core.settings import Level
from foreman_daemon.core.verdict import Action
from foreman_daemon.judge import engine
from foreman_daemon.judge.playback import Playback, play
from foreman_daemon.judge.story import runs, tries
from scripts.rules_page import page

each_rule = pytest.mark.parametrize("rule", engine.RULES.values(), ids=engine.RULES)


def found(rule, example, **settings):
    verdict, case = play(replace(example, settings=example.settings.model_copy(update=settings)))
    assert not [note for note in case.detail.notes if "failed and was skipped" in note]
    ids = {rule.id, *(own.id for own in example.settings.guard.commands)}
    return verdict, [finding for finding in case.detail.findings if finding.rule in ids]


@each_rule
def test_its_examples_fire_and_pass(rule):
    fires, passes = rule.examples()
    assert fires and passes
    assert [example.title for example in fires if not found(rule, example)[1]] == []
    assert [example.title for example in passes if found(rule, example)[1]] == []


@each_rule
def test_it_can_be_turned_down_or_off(rule):
    example = rule.examples()[0][0]
    assert {finding.action for finding in found(rule, example, rules={rule.id: Level.WARN})[1]} == {Action.STEER}
    assert found(rule, example, rules={rule.id: Level.OFF})[1] == []
    assert found(rule, example, mode="observe")[0].action is Action.ALLOW


def test_a_rule_that_crashes_takes_down_no_other(monkeypatch, caplog):
    broken = replace(engine.GUARD.rules[0], id="broken", check=lambda case: 1 / 0)
    monkeypatch.setattr(engine, "FAMILIES", [replace(engine.GUARD, rules=[broken, *engine.GUARD.rules])])
    verdict, case = Playback().judge(tries("foremand stop"))
    assert verdict.action is Action.BLOCK
    assert "the rule broken failed" in case.detail.notes[0] and "ZeroDivisionError" in caplog.text


def test_a_halt_in_mid_run_holds_until_the_user_speaks():
    playback = Playback()
    for event in runs("make dist", "No rule", 2) * 12:
        playback.judge(event)
    assert playback.judge(tries("ls"))[0].action is Action.HALT
    playback.judge(Prompt("The target is called wheel."))
    assert playback.judge(tries("ls"))[0].action is Action.ALLOW


def test_the_rules_page_is_current():
    assert (Path(__file__).parents[2] / "docs/rules.md").read_text() == page(), "run `make docs`"
