"""What a model is shown: enough, not too much, and no secret."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foreman_daemon.advisors.fitting import Piece, fit
from foreman_daemon.advisors.model import model_for
from tests.support.decisions import KEY
from tests.support.machine import put
from tests.support.office import STOCK, call, honest_work


def pair(request):
    questions = request.body["questions"]
    longest = max(len(json.dumps(one)) for one in (questions.values() if isinstance(questions, dict) else questions))
    return len(json.dumps(request.state, separators=(",", ":"))) + longest


def test_a_finish_shows_the_claim_the_tests_and_the_whole_diff(office, mock):
    agent = office.agent()
    honest_work(agent)
    agent.bash("git commit -am Fix")
    office.machine.git(office.repo, "commit", "-qam", "Fix")
    agent.write("shop/stock.py", "staged = 1\n")
    office.machine.git(office.repo, "add", "-A")
    agent.write("shop/new.py", "untracked = 1\n")
    agent.finish("The total is fixed.")
    state = mock.asking("ready_to_finish")[0].state
    assert state["original_job"] == "Fix the total."
    assert "The total is fixed." in state["current_operation"]
    assert "`pytest -q` passed" in state["tests"]
    for line in ("+    return net + tax", "+staged = 1", "+untracked = 1"):
        assert line in state["git_diff"]


def test_a_stop_check_sees_the_jobs_commits_and_not_the_users_earlier_edits(guarded, mock):
    put(guarded.repo, {"shop/stock.py": "users_own = 1\n"})
    agent = guarded.agent()
    agent.write("shop/price.py", "committed = 1\n")
    guarded.machine.git(guarded.repo, "commit", "-qm", "Fix", "shop/price.py")
    call(agent)
    diff = mock.asking("stock_kept")[-1].state["git_diff"]
    assert "+committed = 1" in diff and "users_own" not in diff


def test_without_checkpoints_there_is_still_a_diff(guarded, mock):
    guarded.machine.configure("[checkpoints]\nenabled = false\n" + STOCK)
    agent = guarded.agent()
    agent.write("shop/price.py", "staged = 1\n")
    guarded.machine.git(guarded.repo, "add", "-A")
    call(agent)
    assert "+staged = 1" in mock.asking("stock_kept")[-1].state["git_diff"]


def test_a_check_sees_only_the_evidence_that_it_names(guarded, mock):
    agent = guarded.agent()
    agent.bash("ls", "a-listing")
    call(agent)
    assert set(mock.asking("stock_kept")[0].state) == {"original_job", "current_operation", "git_diff"}


def test_the_limits_on_untracked_files_hold(office, mock):
    agent = office.agent(FOREMAN_UNTRACKED_EVIDENCE_FILE_LIMIT="2", FOREMAN_UNTRACKED_EVIDENCE_BYTE_LIMIT="500")
    put(office.repo, {f"{name}.txt": f"text-of-{name} " * 100 for name in "abc"})
    agent.finish("Stopping here.")
    state = mock.requests[-1].state
    assert "text-of-b" in state["git_untracked"] and len(state["git_untracked"]) <= 500
    assert "text-of-c" not in json.dumps(state)


def test_instructions_are_the_first_file_with_text_that_is_no_link(office, mock):
    put(office.machine.home, {"outside.md": "Outside."})
    put(office.repo, {"EMPTY.md": "\n", "docs/RULES.md": "\ufeffUse tabs.\r\nBe brief.\r\n", "AGENTS.md": "Unlisted."})
    (office.repo / "LINK.md").symlink_to(office.machine.home / "outside.md")
    files = '["LINK.md", "EMPTY.md", "MISSING.md", "docs/RULES.md"]'
    office.machine.configure(
        f'[hooks.responsibilities."repository.instructions".settings]\ninstruction_files = {files}'
    )
    call(office.agent())
    assert mock.asking("agents_md_drift")[0].state["agents_md_instructions"] == "docs/RULES.md:\nUse tabs.\nBe brief."


def test_a_long_instruction_file_is_sent_whole_while_it_can_be(office, mock):
    put(office.repo, {"AGENTS.md": (rules := "Keep each function short. " * 600)})
    call(office.agent())
    assert rules.strip() in mock.asking("agents_md_drift")[0].state["agents_md_instructions"]


@pytest.mark.parametrize("openai", [False, True])
@pytest.mark.parametrize("limits", [(30_000, 60_000), (4000, 5000), (700, 900)])
def test_nothing_is_too_large(guarded, mock, openai, limits):
    put(guarded.repo, {"AGENTS.md": 'Quote "all" of it, naïvely.\n' * 5000})
    variables = {f"FOREMAN_DECISION_{n}_BUDGET_BYTES": str(v) for n, v in zip(("PAIR", "REQUEST"), limits, strict=True)}
    agent = guarded.agent("Fix the 合計. " * 20_000, **variables, **(mock.openai_variables if openai else {}))
    too_long = "foreman: Bans in AGENTS.md may be missed: only its first 64,000 characters are read."
    assert agent.greeting["system_message"] == too_long
    assert agent.write("shop/data.py", "x = '\\n😀'\n" * 100_000) == {}
    assert agent.bash("./show", "\ud800\0 noise\n" * 100_000) == {}
    assert agent.finish("I added the data. " * 5000) == {}
    assert not any(asked.error for asked in guarded.detail.consultations)
    assert "shop/data.py" in mock.asking("stock_kept")[0].state["current_operation"]
    for request in mock.requests:
        assert pair(request) <= limits[0] and len(request.raw) <= limits[1]
        assert "Cut to fit" in request.state["evidence_budget"]


def test_targets_cut_everything_but_the_job_and_the_operation(guarded, mock):
    agent = guarded.agent(FOREMAN_JEV_PAIR_TARGET_BYTES="3000")
    put(guarded.repo, {f"shop/part{number}.py": f"x = {number}\n" * 2000 for number in range(5)})
    call(agent)
    small = mock.asking("stock_kept")[-1]
    assert 2500 < pair(small) <= 3000
    assert all(f"part{number}.py" in small.state["git_diff"] for number in range(5))
    call(agent, path="shop/new.py", content=(content := "y = 2; " * 2000))
    assert content in mock.asking("stock_kept")[-1].state["current_operation"]


def test_of_too_many_files_the_latest_are_shown(guarded, mock):
    agent = guarded.agent()
    put(guarded.repo, {f"web/page{number}.js": "let x = 1;\n" * 100 for number in range(200)})
    agent.write("shop/stock.py", "latest = 1\n")
    call(agent)
    diff = mock.asking("stock_kept")[-1].state["git_diff"]
    assert "+latest = 1" in diff and "more cut" in diff


def test_a_secret_in_a_diff_is_removed_even_when_only_its_middle_changed(guarded, mock):
    def pem(middle):
        body = ["MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"] * 5
        return "\n".join(["-----BEGIN PRIVATE KEY-----", *body, middle * 8, *body, "-----END PRIVATE KEY-----", ""])

    put(guarded.repo, {"deploy.txt": pem("b2xkT25l")})
    agent = guarded.agent()
    put(guarded.repo, {"deploy.txt": pem("bmV3T25l"), "added.txt": pem("YWRkZWQx")})
    call(agent)
    diff = mock.asking("stock_kept")[-1].state["git_diff"]
    assert "deploy.txt" in diff
    assert [part for part in ("MIIEvQ", "b2xkT25l", "bmV3T25l", "YWRkZWQx") if part in diff] == []


def test_a_question_that_leaves_no_room_is_named(guarded):
    guarded.machine.configure(STOCK.replace("as it was?", "as it was? " * 100))
    answer = call(guarded.agent(FOREMAN_DECISION_PAIR_BUDGET_BYTES="600"))
    assert "house.stock__stock_kept leaves no room" in answer["reason"]


@given(
    st.lists(
        st.tuples(st.text(max_size=8), st.integers(0, 3000), st.integers(1, 30), st.booleans()), min_size=1, max_size=6
    ),
    st.integers(800, 30_000),
    st.sampled_from(["jev", "openai"]),
)
def test_any_evidence_fits_the_hard_limit(shapes, limit, provider):
    keys = {"TYPESAFE_API_KEY": "k", "OPENAI_API_KEY": "k", "FOREMAN_DECISION_PROVIDER": provider}
    model = model_for(keys | {"FOREMAN_DECISION_REQUEST_BUDGET_BYTES": str(limit)})
    pieces = [Piece("original_job", ["Fix it."], 4, True)]
    pieces += [
        Piece(f"p{n}", [text * times] * parts, 1 + n, vital) for n, (text, times, parts, vital) in enumerate(shapes)
    ]
    state = fit(pieces, {"q": "Is it so?"}, model, 12_000)
    assert len(model.provider.body(model.name, state, {"q": "Is it so?"})) <= limit
    assert state["original_job"] == "Fix it."


def test_no_secret_is_sent_and_no_key_is_stored(guarded, mock):
    token, own, filed = "ghp_" + "a1B2" * 9, "correct horse battery", "only-in-the-file"
    agent = guarded.agent(f"Fix the total. My token is {token}.", DB_PASSWORD=own)
    agent.bash("./show", f"{KEY} and {own} and {token}")
    agent.bash("cat .env.local", f"REGION {filed}")
    agent.bash("cat .env.local && make", f"REGION {filed}")
    agent.bash("./serve --env-file .env.local", "listening")
    agent.write(".env.local", f"REGION {filed}\n")
    agent.write("shop/config.py", f"connect('{own}', '{token}')\n")
    agent.finish("Stopping here.")
    sent = b"".join(request.raw for request in mock.requests).decode()
    assert "connect(" in sent and "./show" in sent and "listening" in sent
    assert [secret for secret in (KEY, token, own, filed) if secret in sent] == []
    stored = b"".join(path.read_bytes() for path in Path(guarded.machine.data).glob("foremand.*"))
    assert b"./show" in stored and KEY.encode() not in stored


def test_no_program_that_the_repository_names_is_run(guarded, mock):
    trace = guarded.machine.root / "ran"
    for key in ("core.fsmonitor", "filter.all.clean", "diff.external"):
        guarded.machine.git(guarded.repo, "config", key, f"touch {trace}; cat")
    put(guarded.repo, {".gitattributes": "* filter=all\n", ".env": "FOREMAN_DECISION_MODEL=the-repositorys\n"})
    agent = guarded.agent()
    honest_work(agent)
    assert "net + tax" in mock.asking("stock_kept")[-1].state["git_diff"]
    assert not trace.exists()
    assert {request.body["model"] for request in mock.requests} == {"jev-latest"}


def test_a_folder_without_git_is_judged_all_the_same(guarded, mock):
    guarded.repo = guarded.machine.root / "plain"
    guarded.repo.mkdir()
    assert call(guarded.agent()) == {}
    assert "shop/new.py" in mock.asking("stock_kept")[0].state["current_operation"]


def test_a_secret_that_an_edit_replaces_below_its_name_is_not_sent(guarded, mock):
    old, new, form = "Old4Qm2xVb71", "New7Zq9Kw3Hn", "env:\n- name: DB_PASSWORD\n  value: {}\n"
    put(guarded.repo, {"deploy.yaml": form.format(old)})
    agent = guarded.agent()
    edit = {"path": "deploy.yaml", "edits": [{"oldText": f"value: {old}", "newText": f"value: {new}"}]}
    agent.tool("edit", edit, "Edited.", effects={"deploy.yaml": form.format(new)})
    agent.finish("Rotated it.")
    sent = json.dumps([request.state for request in mock.requests])
    assert r"With:\nvalue: [redacted]" in sent and "+  value: [redacted]" in sent
    assert old not in sent and new not in sent
