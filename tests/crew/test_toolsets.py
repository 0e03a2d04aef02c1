from foreman_daemon.crew.schemas import DEFAULT, faults_of_answer
from foreman_daemon.crew.toolsets import MODIFY, READ, grant

DEFAULT_PI = ["read", "bash", "edit", "write", "jack"]


def test_a_reader_may_search_under_a_default_pi_and_under_no_narrower_one():
    assert grant(READ, DEFAULT_PI, False) == list(READ)
    assert grant([*READ, "web_search"], DEFAULT_PI, False) == list(READ)
    assert grant(READ, ["read", "jack"], False) == ["read"]
    assert grant(MODIFY, DEFAULT_PI, False) == ["read", "bash", "edit", "write"]


def test_the_default_answer_may_say_more_but_not_less():
    assert faults_of_answer(DEFAULT, {"success": True, "result": "Done.", "files": ["a.py"]}) == []
    assert faults_of_answer(DEFAULT, {"success": True, "files": []})
