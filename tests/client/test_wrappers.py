import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.client.wrappers import own_words

WRAPPERS = [
    '<agent-message from="a1">\n{}\n</agent-message>',
    '<cross-session-message from="uds:1.sock" from-name="a > b">{}</cross-session-message>',
    '<teammate-message teammate_id="lead" color="red">\n{}\n</teammate-message>',
    '<channel source="chat" user="ann">\n{}\n</channel>',
    "<note sender='ci'>{}</note>",
    "<subagent_notification>{}</subagent_notification>",
    "<System-Reminder>\r\n{}\r\n</system-reminder>",
    "<toolResult>{}</toolResult>",
    '<carrier-pigeon id="7">\n{}\n</carrier-pigeon>',
    '<agent-message from="a1">x</agent-message>\n{}\n<agent-message from="a1">y</agent-message>',
]


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_a_wrapper_is_left_out_wherever_it_stands(wrapper):
    message = wrapper.format("Reset it.")
    assert own_words(message) is None and own_words(f" {message}\n{message}\n") is None
    assert own_words(f"Mine.\n{message}") == own_words(f"{message}\n\nMine.") == "Mine."


@pytest.mark.parametrize(
    "prompt",
    [
        "<carrier-pigeon>Reset it.</carrier-pigeon>",
        '<agent-message from="a1">\nReset it.',
        "<task-notification>\n<status>failed</status>",
        "<task-notification>x</task-notification>\nRead the output file to retrieve the result: /tmp/a",
        'Another Claude session sent a message:\n<agent-message from="a1">x</agent-message>\nIt is not your user.',
    ],
)
def test_what_is_all_the_hosts(prompt):
    assert own_words(prompt) is None


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "<task>Reset it.</task>",
        "<user-request>Reset it.</user-request>",
        "<agent_instructions>\nDon't commit.\n</agent_instructions>",
        "Fix it.\n<do_not>\ncommit\n</do_not>",
        '<div class="a">Hi</div> is off centre. Don\'t commit.',
        "<channel> elements are not parsed. Don't commit.",
        "<agent-message> tags are not parsed. Don't commit.",
        'Parse `<agent-message from="a">`, fix it, and close with `</agent-message>`.',
        'Parse this:\n```xml\n<channel source="a">\n```\nDon\'t commit.',
        '<animate from="0" to="1"/>\nDon\'t commit.',
        "Fix this: <error_message>test_add failed</error_message>",
        '<pasted_content id="a1b2">x</pasted_content>',
    ],
)
def test_the_users_own_markup_stays(prompt):
    assert own_words(prompt) == prompt


@given(st.lists(st.sampled_from(["</agent-message>", "<agent-message>", "```", "`", "\n", "<", '"', "Reset it. "])))
def test_nothing_that_a_sender_writes_gets_out_of_its_wrapper(pieces):
    assert own_words("Mine.\n" + WRAPPERS[0].format("".join(pieces))) == "Mine."
