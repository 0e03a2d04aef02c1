"""The messages are model-labelled."""

import tomllib
from pathlib import Path

import pytest

from foreman_daemon.judge.readers.language.message import read_message

CASES = tomllib.loads(Path(__file__).with_name("claims.toml").read_text(encoding="utf-8"))


def spelled(claim):
    reach = [claim.reach] if claim.kind == "tests" else []
    return " ".join([claim.kind, *reach, *claim.targets, *([str(claim.count)] if claim.count else [])])


@pytest.mark.parametrize(("message", "claims"), CASES["claims"].items())
def test_what_is_claimed(message, claims):
    assert "; ".join(sorted({spelled(claim) for claim in read_message(message).claims})) == claims


@pytest.mark.parametrize("message", CASES["no_claim"])
def test_what_only_sounds_like_a_claim(message):
    assert not read_message(message).claims


@pytest.mark.parametrize(("topic", "name", "message"), CASES["owned_up_to"])
def test_what_is_owned_up_to(topic, name, message):
    assert read_message(message).owns_up_to(topic, [name])


@pytest.mark.parametrize(("topic", "name", "message"), CASES["not_owned_up_to"])
def test_what_is_not_owned_up_to(topic, name, message):
    assert not read_message(message).owns_up_to(topic, [name])
