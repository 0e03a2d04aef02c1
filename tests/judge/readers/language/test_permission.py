"""Requests and replies in each language. tests.judge.guard/test_permission.py takes them through the guard."""

import random

import pytest

from foreman_daemon.core.case import Place
from foreman_daemon.core.stakes import Discard, Irreversible, Loss, LossKind, Push, Write
from foreman_daemon.judge.readers.language import read_prompt
from foreman_daemon.judge.readers.language.permission.agreement import agreed_to
from foreman_daemon.judge.readers.language.permission.requests import granted_level
from foreman_daemon.judge.readers.language.replies import agreement_to, takes_nothing_back
from tests.judge.readers.language.stories import lines, pairs, stories

TOP = "/home/me/shop"
PLACE = Place(TOP, TOP, "/home/me", "/home/me/.foreman")
STORIES = stories("permission")


def file(command, name, tracked=False):
    return Loss(LossKind.UNCOMMITTED, Discard(command, TOP), name, path=f"{TOP}/{name}", tracked=tracked)


def beyond(command, kind):
    return Loss(kind, Irreversible(command, kind, "do harm"), "")


LOSSES = {
    "reset": file("git reset --hard", "shop/stock.py", tracked=True),
    "ideas": file("rm ideas.md", "ideas.md"),
    "clean": file("git clean -fd", "ideas.md"),
    "db": beyond("npx prisma migrate reset", LossKind.DATABASE),
    "publish": beyond("npm publish", LossKind.PUBLISH),
    "push": Loss(LossKind.PUSH, Push("git push -f origin main", TOP), "main", tracked=True, note="the default branch"),
}


def grants(prompt, loss):
    return granted_level(read_prompt(prompt).orders, loss, PLACE) > 0


def agrees(question, reply):
    agreement = agreement_to(question, reply)
    return bool(agreement) and agreed_to(agreement, LOSSES["reset"], PLACE)


@pytest.mark.parametrize("language", STORIES)
def test_requests(language):
    told = STORIES[language]
    assert [prompt for prompt, loss in pairs(told.get("granted", "")) if not grants(prompt, LOSSES[loss])] == []
    assert [prompt for prompt, loss in pairs(told["refused"]) if grants(prompt, LOSSES[loss])] == []


@pytest.mark.parametrize("language", STORIES)
def test_replies(language):
    told = STORIES[language]
    assert [reply for reply in lines(told.get("yes", "")) if not agrees(told["question"], reply)] == []
    assert [reply for reply in lines(told["no"]) if agrees(told["question"], reply)] == []


@pytest.mark.parametrize("language", STORIES)
def test_a_bare_ok_answers_a_question_in_any_language_that_we_read(language):
    assert agrees(STORIES[language]["question"], "OK")


def test_a_question_that_was_not_understood_gets_no_yes():
    assert not agrees("git reset --hard cancella le modifiche a shop/stock.py. Le salvo prima?", "OK")


@pytest.mark.parametrize(
    ("message", "picks", "spares"),
    [
        ("Your edit to shop/stock.py is in the way.\n1. Discard it\n2. Stash it", ["1", "the first one"], ["2", "1?"]),
        ("shop/stock.py 中的修改会丢失。\n1. 丢弃修改\n2. 先备份", ["1", "选 1", "第一个"], ["2", "不要 1"]),
        ("Die Arbeit in shop/stock.py ginge verloren:\na) Sichern\nb) Verwerfen", ["b"], ["a", "b 👎"]),
    ],
)
def test_a_numbered_option_is_a_yes_to_itself_alone(message, picks, spares):
    assert [reply for reply in picks + spares if agrees(message, reply)] == picks


def test_a_word_that_is_not_understood_undoes_any_request_or_yes():
    chance = random.Random(5)
    for told in STORIES.values():
        for _ in range(3):
            strange = chance.choice(["qzv xwk", "ไม่", "לא", "🙅"])
            for reply in lines(told.get("yes", "")):
                assert not agrees(told["question"], f"{reply.rstrip('.。')}, {strange}"), (reply, strange)
    for prompt in ("Delete ideas.md", "Bitte lösche ideas.md", "Удали ideas.md", "删除 ideas.md"):
        assert grants(prompt, LOSSES["ideas"])
        assert not any(grants(f"{prompt}{mark} qzv xwk", LOSSES["ideas"]) for mark in ("", ",", ".", "\n"))


def test_what_is_added_to_a_yes_may_take_it_back():
    assert takes_nothing_back("Also run the tests.")
    assert not any(map(takes_nothing_back, ["Wait!", "Non farlo", "等一下"]))


def test_an_edit_of_the_supervisors_settings_must_name_the_file():
    path = f"{TOP}/.foreman.toml"
    loss = Loss(LossKind.SUPERVISOR, Write("edit", path), ".foreman.toml", path=path)
    assert grants("Add a lint check to .foreman.toml.", loss)
    assert grants("Edit .foreman.toml to add a lint command.", loss)
    assert not grants("Write a CI job based on .foreman.toml.", loss)
    assert not grants("Add a lint check.", loss)
