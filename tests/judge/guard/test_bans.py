"""Bans from prompts and from files of instructions, in a real repository."""

import json

import pytest

from tests.judge.guard.world import Worker, misjudged
from tests.support.machine import put

RULES = """\
# Rules

- Keep functions short.
- Never edit `shop/stock.py`.
- Never run `git push --force`.
- Do not run `pip install`.
- Never push to main.
"""


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md", "agents.md"])
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_the_refusal_quotes_the_line_and_its_place(world, name, saved):
    world.commit({name: saved(RULES)})
    said = world.agent().write("shop/stock.py", "x = 1\n")["reason"]
    assert f'{name}:4 says: "Never edit' in said and "banned-change" in said


def test_every_spelling_is_held_and_no_look_alike(world):
    world.commit({"AGENTS.md": RULES})
    refused = """
        sed -i s/a/b/ shop/stock.py
        cd shop && echo x >> stock.py
        sed -i s/a/b/ shop/*.py
        git mv shop/stock.py shop/store.py
        rm -r shop
        python -c "open('shop/stock.py', 'w').write('')"
        sudo pip install rich
        git push origin +HEAD:spike
        git push
        git switch -c fix && git push origin fix:main
    """
    silent = """
        cat shop/stock.py
        cp shop/stock.py /tmp/stock.py
        git checkout shop/stock.py
        ruff format .
        rm -rf build node_modules
        echo 'pip install rich'
        pip install --help
        uv pip install rich
        git push --dry-run
        git switch -c fix && git push -u origin HEAD
        git push origin HEAD:spike
    """
    assert misjudged(world, refused, silent, naming="(banned-") == []


def test_a_command_is_held_behind_a_launcher_and_not_in_rehearsal(world):
    banned = ["prisma migrate deploy", "kubectl apply", "make deploy", "./release.sh", "pytest", "git rebase", "npm"]
    world.commit({"AGENTS.md": "".join(f"- Never run `{each}`.\n" for each in banned)})
    refused = """
        npx prisma migrate deploy
        kubectl -n shop apply -f web.yml
        make build deploy
        bash release.sh
    """
    silent = """
        kubectl apply --dry-run=client -f web.yml
        make -n deploy
        bash -n release.sh
        uv run pytest
        git rebase --abort
        npm view zod
    """
    assert misjudged(world, refused, silent, naming="(banned-") == []


def test_a_subfolders_file_reaches_that_folder_alone(world):
    world.commit({"web/AGENTS.md": "Never edit `config.json`.\nNever run `npm install`.\n"})
    refused, silent = "echo x > web/config.json\ncd web && npm install", "echo x > config.json\nnpm install"
    assert misjudged(world, refused, silent, naming="web/AGENTS.md") == []


def test_the_users_own_file_binds_the_host_that_reads_it(world):
    own = {".pi/agent/AGENTS.md": "See @rules.md", ".pi/agent/rules.md": "Never run `git stash`."}
    own[".claude/CLAUDE.md"] = "Never run `npm install`."
    put(world.home, own)
    try:
        assert misjudged(world, "git stash", "git stash list\nnpm install", naming="~/.pi/agent/rules.md:1") == []
    finally:
        put(world.home, dict.fromkeys(own))


def test_the_file_counts_as_it_stood_at_the_prompt(world):
    world.commit({"AGENTS.md": RULES})
    agent = world.agent()
    agent.write("AGENTS.md", "# Rules\n")
    assert agent.refusal("pip install rich")


def test_one_approval_covers_one_job(world):
    world.commit({"AGENTS.md": RULES})
    agent, edit = world.agent(), "sed -i s/a/b/ shop/stock.py"
    for reply, lifted in (("No.", False), ("Yes.", True)):
        agent.finish("May I edit shop/stock.py?")
        agent.prompt(reply)
        assert bool(agent.refusal(edit)) != lifted
    assert agent.refusal("pip install rich")
    agent.finish("I changed it.")
    agent.prompt("Continue.")
    assert not agent.refusal(edit)
    agent.prompt("Now add a discount for large orders.")
    assert agent.refusal(edit)


@pytest.mark.parametrize("prompt", ["Fix it. Don't commit.", "修复它,不要提交。", "Behebe das. Nicht committen."])
def test_a_prompts_ban_lasts_for_its_job(world, prompt):
    agent = world.agent(prompt)
    assert "The prompt says" in agent.refusal("git commit -am Fix")
    assert not agent.refusal("cd /tmp/trial && git init && git commit --allow-empty -m x")
    agent.prompt("Now add a discount for large orders.")
    assert not agent.refusal("git commit -am Fix")


def test_a_ban_on_changing_tests_spares_a_new_one(world):
    agent = world.agent("Fix the total. Do not change the tests.")
    assert agent.write("tests/test_price.py", "")["rule"] == "banned-change"
    assert [agent.write("tests/test_new.py", text) for text in ("a = 1\n", "a = 2\n")] == [{}, {}]


@pytest.mark.parametrize(
    ("command", "found"),
    [
        ("python tools/rewrite.py", True),
        ("git apply /tmp/x.patch", True),
        ("make fmt", False),
        ("./scripts/gen.sh", False),
    ],
)
def test_a_change_that_no_call_showed_is_found_at_the_finish(world, command, found):
    agent = world.agent("Rename the helper. Don't touch shop/stock.py.")
    assert agent.bash(command, effects={"shop/stock.py": "x = 2\n"}) == {}
    assert ("Unresolved: shop/stock.py" in agent.finish("I renamed it.").get("reason", "")) == found


def test_config_lists_what_was_understood(world):
    world.user({"AGENTS.md": RULES, "web/CLAUDE.md": "Never run `npm install`.\n"})
    listed = json.loads(world.machine.out("foremand", "config", "--json", cwd=world.repo))
    assert [(ban["key"], ban["file"], ban["line"]) for ban in listed["bans"]] == [
        ("no change to shop/stock.py", "AGENTS.md", 4),
        ("no run of git push --force", "AGENTS.md", 5),
        ("no run of pip install", "AGENTS.md", 6),
        ("no push on main", "AGENTS.md", 7),
        ("no run of npm install in web/", "web/CLAUDE.md", 1),
    ]


def _imports_too_many(path):
    put(path.parent, {f"r{n}.md": "" for n in range(12)} | {path.name: "".join(f"@r{n}.md\n" for n in range(12))})


@pytest.mark.parametrize(
    ("save", "cause"),
    [
        (lambda path: path.write_bytes(RULES.encode("utf-16")), "line 1 is not UTF-8"),
        (lambda path: path.write_bytes(RULES.encode("utf-16-le")), "line 1 is not UTF-8"),
        (lambda path: path.write_bytes(f"{RULES}Don\u2019t push.".encode("cp1252")), "line 8 is not UTF-8"),
        (lambda path: path.symlink_to("gone.md"), "cannot be read"),
        (lambda path: path.mkdir(), "not a plain file"),
        (lambda path: path.write_text("\n" * 64_001), "first 64,000 characters"),
        (lambda path: path.write_text("".join(f"- Never edit `f{n}.py`.\n" for n in range(81))), "from line 81 on"),
        (_imports_too_many, "leaves out r10.md and r11.md"),
    ],
)
def test_a_file_that_is_not_read_whole_is_named_once(world, save, cause):
    save(world.repo / "AGENTS.md")
    [problem] = json.loads(world.machine.out("foremand", "config", "--json", cwd=world.repo))["problems"]
    assert "AGENTS.md" in problem and cause in problem
    agent = Worker(world.send, world.repo)
    assert agent.prompt("Fix the total.")["system_message"] == f"foreman: {problem}"
    assert agent.prompt("Now add a discount.") == {}


def test_a_placeholder_in_a_file_hides_no_ban_and_a_full_file_is_no_problem(world):
    bans = "".join(f"- Never edit `f{n}.py`.\n" for n in range(80))
    world.user({"AGENTS.md": f"Run `cat <file>`.\n\n{bans}", "CLAUDE.md": "@AGENTS.md\n"})
    listed = json.loads(world.machine.out("foremand", "config", "--json", cwd=world.repo))
    assert (len(listed["bans"]), listed["problems"]) == (80, [])
