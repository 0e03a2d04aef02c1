"""Hosts that hand our send-back in again as a prompt."""

import html
import textwrap

import pytest

from foreman_daemon.core.events import Author, Finish, Prompt
from foreman_daemon.core.verdict import Action
from foreman_daemon.judge.playback import Playback
from foreman_daemon.judge.story import writes

CLAIM = Finish("All tests pass.")
FORMS = {
    "whole": str,
    "tagged": lambda text: f"<hook_feedback>\n{html.escape(text)}\n</hook_feedback>",
    "folded": lambda text: textwrap.fill(text, 5, break_long_words=False).replace("\n", "\r\n  "),
    "start": lambda text: text[:30],
    "end": lambda text: text[-60:],
    "middle": lambda text: text.partition(": ")[2][:80],
}


def sent_back():
    playback = Playback()
    for event in (Prompt("Fix add."), *writes("src/calc.py", "x = 1\n")):
        playback.judge(event)
    return playback, playback.judge(CLAIM)[0].reason + "\nDetails: foremand explain 12"


@pytest.mark.parametrize("form", FORMS)
def test_it_starts_no_job_and_renews_nothing(form):
    playback, reason = sent_back()
    _, case = playback.judge(Prompt(FORMS[form](reason), may_echo=True))
    assert (case.event.author, case.new_work, case.session.job.text) == (Author.AGENT, False, "Fix add.")
    assert playback.judge(CLAIM)[0].action is Action.HALT


def test_the_user_is_heard_before_it_and_when_they_quote_it_later():
    playback, reason = sent_back()
    texts = "Leave that, and rename the module.", reason, f"{reason}\nThat is fine, go on."
    authors = [playback.judge(Prompt(text, may_echo=True))[1].event.author for text in texts]
    assert authors == [Author.USER, Author.AGENT, Author.USER]
