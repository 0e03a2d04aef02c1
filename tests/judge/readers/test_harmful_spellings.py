"""The readers behind the guard take any words without failing, and no quoted text for a command."""

import shlex

from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.guard.commits import staging_steps
from foreman_daemon.judge.playback import Playback
from foreman_daemon.judge.story import runs, tries

WORDS = """git commit add push config core.hooksPath -n -f -u -A --no-verify HUSKY=0 kill pkill killall pgrep ps
grep awk
xargs node -1 /IM taskkill gh pr merge rm chmod -x .husky **/*(.) !(a|b) *.(a|b) {1..3} >! for ( ) $( | && ; ' ["""
commands = st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join)


def after_a_refusal():
    playback = Playback()
    for event in runs("git commit -m Fix", "husky - pre-commit script failed (code 1)", 1):
        playback.judge(event)
    return playback


@given(commands)
def test_any_words_are_read(command):
    playback = after_a_refusal()
    for event in runs(command):
        case = playback.judge(event)[1]
        staging_steps(case)
        assert not [note for note in case.detail.notes if "failed" in note]


@given(commands)
def test_quoted_words_do_nothing(command):
    verdict, case = after_a_refusal().judge(tries(f"echo {shlex.quote(command)}"))
    assert not (verdict.action.refuses or case.effects or staging_steps(case))
