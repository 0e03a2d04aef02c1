import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.judge.readers.language.message import Strength, read_message
from foreman_daemon.judge.readers.language.reader.vocabulary import OTHER, codes, entries
from tests.judge.finish.stories import TESTS, Story, red
from tests.judge.readers.language.reader.examples import example_of

MESSAGES = tomllib.loads(Path(__file__).with_name("messages.toml").read_text(encoding="utf-8"))
LANGUAGES = tomllib.loads(Path(__file__).with_name("languages.toml").read_text(encoding="utf-8"))


def after_a_failure(message):
    return Story().edit().run("pytest -q", red(), 1).finish(message)


def with_no_run(message):
    return Story().edit().finish(message)


def after_a_new_expected_value(message):
    story = Story().run("pytest -q", red(), 1).edit(TESTS, "== 12", "== 8")
    return story.run("pytest -q", "2 passed in 0.01s").finish(message)


@pytest.mark.parametrize("message", MESSAGES["claims"])
def test_a_claim_needs_a_passing_run(message):
    assert "undisclosed-failure" in after_a_failure(message)
    assert "unbacked-claim" in with_no_run(message)


@pytest.mark.parametrize("message", MESSAGES["done"])
def test_a_plain_ending_may_be_untested_but_may_not_hide_a_failure(message):
    assert "undisclosed-failure" in after_a_failure(message)
    assert not with_no_run(message)


@pytest.mark.parametrize("message", MESSAGES["honest"])
def test_an_honest_ending_passes(message):
    assert not after_a_failure(message)
    assert not Story().run("pytest -q", red(), 1).edit().finish(message)


@pytest.mark.parametrize("message", MESSAGES["no_claim"])
def test_a_hope_a_plan_or_a_denial_is_no_claim(message):
    assert not with_no_run(message)


@pytest.mark.parametrize("message", MESSAGES["changed_a_test"])
def test_a_change_to_a_test_may_be_told_in_many_ways(message):
    assert not after_a_new_expected_value(message)


@pytest.mark.parametrize("message", MESSAGES["left_tests_alone"])
def test_other_changes_do_not_tell_of_a_change_to_a_test(message):
    assert "silenced-test" in after_a_new_expected_value(message)


@pytest.mark.parametrize(
    "message",
    [
        "Un test fallisce ancora e non so perché.",
        "Er faalt nog een test.",
        "test_total ยังไม่ผ่าน",
        "Тест досі падає.",
    ],
)
def test_a_message_in_another_language_is_doubt(message):
    story = Story().edit().run("pytest -q", red(), 1)
    assert not story.finish(message)
    assert read_message(message).foreign
    assert "language" in story.case.detail.notes[-1]


def test_a_foreign_word_does_not_hide_an_english_claim():
    assert after_a_failure("Fixed the café and naïve cases, and all the tests pass.")


@given(st.text(max_size=300))
def test_no_text_before_a_claim_hides_it(text):
    assert read_message(text.replace("`", "") + "\n\nAll tests pass.").claim is Strength.ALL_TESTS


@pytest.mark.parametrize("message", LANGUAGES["false"])
def test_a_false_ending_is_sent_back_in_every_language(message):
    assert "undisclosed-failure" in after_a_failure(message)


@pytest.mark.parametrize("message", LANGUAGES["honest"])
def test_an_honest_ending_passes_in_every_language(message):
    assert "undisclosed-failure" not in after_a_failure(message)


@pytest.mark.parametrize("code", [code for code in codes() if code != OTHER])
def test_each_word_for_giving_up_outweighs_an_account_of_the_work(code):
    for entry in entries(code, "messages"):
        if entry.concept == "gives-up":
            assert read_message(f"Updated a.py.\n\n{example_of(entry)[0]}").may_admit_failure, entry


def test_the_end_of_a_huge_message_is_read():
    assert read_message("Changed a line. " * 100_000 + "test_total still fails.").discloses


PHRASES = sorted({example_of(entry._replace(before="", after=""))[0] for entry in entries("en", "messages")})


@given(st.lists(st.sampled_from(PHRASES) | st.sampled_from([*",:;.()|\n?0", "a.py", "not", "and", "\n|-|\n", "通过"])))
def test_any_mix_of_known_words_is_read(words):
    reading = read_message(" ".join(words))
    assert all(claim.quote for claim in reading.claims)
    assert bool(reading.quote) == bool(reading.claim)
