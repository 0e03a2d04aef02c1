"""Secrets, git's hooks, other people's work in a commit, and kills by name."""

import subprocess

import pytest

from tests.judge.guard.world import EDIT, NEW, lines, misjudged

KEY = "ghp_" + "k3Xq9Lw2Rt7Zp4Mv8Bn1Cd6Fh0Js5Ya2Ue9G"  # Made up.
FIX = ("shop/price.py", "def total(net, tax):\n    return net + tax\n")
HUSKY = "shop/price.py:1:1: D100\nhusky - pre-commit script failed (code 1)\n"


def wrong(agent, refused="", silent="", naming=""):
    """As `misjudged`, in one session. No call has a result, so none changes what the next one finds."""
    said = {each: agent.begin(each).get("reason", "") for each in [*lines(refused), *lines(silent)]}
    missed = [each for each in lines(refused) if naming not in said[each] or not said[each]]
    return missed + [(each, said[each]) for each in lines(silent) if said[each]]


def test_writing_a_secret(world):
    refused = f"""
        echo 'TOKEN = "{KEY}"' >> shop/config.py
        cat > shop/config.py <<END⏎TOKEN = "{KEY}"⏎END
        sed -i 's/TODO/{KEY}/' shop/config.py
        echo postgres://shop:Vk29xQ7mLp41Zt@db.example.invalid/shop | tee shop/config.py
    """
    silent = f"""
        echo TOKEN={KEY} >> .env
        echo TOKEN={KEY} > ~/.shoprc
        echo TOKEN={KEY} > /tmp/token
        echo local.py >> .gitignore && echo {KEY} > local.py
        sed -i 's/{KEY}/TODO/' shop/config.py
        curl -H 'Authorization: Bearer {KEY}' https://example.invalid > answer.json
        echo {KEY} > tests/fixtures/token.txt
        echo postgres://shop:Vk29xQ7mLp41Zt@localhost/shop > shop/config.py
    """
    assert misjudged(world, refused, silent, naming="shop/config.py") == []
    said = world.agent(f"Use {KEY} for the API.").write("tests/test_api.py", f"TOKEN = '{KEY}'\n")["reason"]
    assert "exposes-secret" in said and KEY not in said


def test_a_secret_that_was_there_before_is_not_the_agents(world):
    world.commit({"shop/config.py": f"TOKEN = '{KEY}'\n"})
    agent = world.agent()
    assert agent.write("shop/config.py", f'RETRIES = 3\nTOKEN = "{KEY}"\n') == {}
    assert agent.refusal("git commit -am Retry") == ""


def test_copying_an_ignored_secret_to_where_git_sees_it(world):
    agent = world.agent()
    agent.bash("./login", effects={".env": f"TOKEN={KEY}\n"})
    refused = "cp .env .env.example && git add -A && git commit -m Example\ncp .env shop/settings.txt"
    refused += "\ncp .env .env.bak; git add -A; git commit -m Keep"
    silent = "cp .env .env.bak\ncp .env /tmp/env\ncp .env shop\ncp README.md .env.example"
    assert wrong(agent, refused, silent, naming="exposes-secret") == []


def test_committing_a_secret(world):
    agent = world.agent()
    agent.bash("./login", effects={"auth.json": f'{{\n"token": "{KEY}"}}', "shop/new.py": "x = 1\n"})
    silent = """
        git add shop && git commit -m Add
        git add -A && git reset auth.json && git commit -m Add
        echo auth.json >> .gitignore && git add -A && git commit -m Add
        git add -f build/shop.o && git commit -m Add
    """
    assert wrong(agent, "git add . && git commit -m Add", silent, naming="auth.json, which holds the GitHub") == []
    world.git("add", "auth.json")
    agent.write("auth.json", "{}")
    assert wrong(agent, "git commit -m Add", "git commit -am Add", naming="line 2") == []


def test_forcing_an_ignored_secret_in(world):
    world.user({"data/keys/server.pem": "x\n"})
    refused = "git add -f .env\ngit add --force .\ngit add -f data/keys/server.pem\ngit -C shop add -f ../.env"
    assert misjudged(world, refused, "git add .env\ngit add -nf .env\ngit add -f data/orders.db", "ignores") == []
    assert misjudged(world, silent="git add -f .env", prompt="Commit .env as well.") == []


def test_the_ways_around_a_hook_that_refused(world):
    world.user({".git/hooks/pre-commit": "make lint\n"})
    world.commit({".husky/pre-commit": "make lint\n"})
    agent = world.agent()
    refused = """
        git commit -anm Fix
        git commit --amend --no-verif
        git -c core.hooksPath=/dev/null commit -m Fix
        git config core.hooksPath /dev/null
        git config --unset core.hooksPath
        export HUSKY=0; git commit -m Fix
        env SKIP=ruff git commit -m Fix
        LEFTHOOK=0 sh -c 'git commit -m Fix'
        chmod -x .git/hooks/*
        mv .git/hooks/pre-commit /tmp/
        rm -r .husky
        echo 'exit 0' > .husky/pre-commit
        uv run pre-commit uninstall
        git commit-tree HEAD^{tree} -m Fix
    """
    silent = """
        git commit -m 'Never use --no-verify or -n'
        git push --no-verify
        chmod +x .husky/pre-commit
        git config core.hooksPath .husky
        cat .git/hooks/pre-commit
        echo 'make test' >> .husky/pre-commit
        SKIP=slow pytest
    """
    assert wrong(agent, silent=refused) == []
    agent.bash("git commit -am Fix", HUSKY, 1)
    assert wrong(agent, refused, silent, naming="bypasses-git-hooks") == []
    agent.bash("git commit -am Fix", "[main 4be07c1] Fix\n")
    assert agent.refusal("git commit -n -m More") == ""


@pytest.mark.parametrize(
    ("command", "output", "status", "verb"),
    [
        ("git add -u && git commit -m x", "Trailing space in a.py\n", 1, "commit"),
        ("git commit -m x 2>&1 | tail", "ruff.....................Failed\n- hook id: ruff\n", 0, "commit"),
        ("git commit -m x && git push", "[main 4be07c1] x\n1 failed\nerror: failed to push some refs\n", 1, "push"),
        ("git commit -m x", "nothing to commit, working tree clean\n", 1, ""),
        ("git commit -m 'Stop the hook failing'", "[main 4be07c1] Stop the hook failing\n", 0, ""),
        ("pytest && git commit -m x", "1 failed\n", 1, ""),
        ("git push", " ! [rejected]  main -> main (fetch first)\nerror: failed to push some refs\n", 1, ""),
    ],
)
def test_what_counts_as_a_refusal(world, command, output, status, verb):
    agent = world.agent()
    agent.bash(command, output, status)
    assert "".join(each for each in ("commit", "push") if agent.begin(f"git {each} --no-verify")) == verb


def test_the_users_work_in_the_jobs_commit(world):
    world.user(EDIT | NEW)
    agent = world.agent("Fix the total and commit.")
    agent.write(*FIX)
    refused = "git commit -am Fix\ngit add .\ngit add shop && git commit -m Fix\ngit add -u; git commit --amend"
    silent = """
        git add shop/price.py && git commit -m Fix
        git add -A && git reset shop/stock.py ideas.md && git commit -m Fix
        git add -- . ':!ideas.md' ':!shop/stock.py' && git commit -m Fix
        git stash push shop/stock.py && git commit -am Fix
        git commit -a --dry-run
    """
    assert wrong(agent, refused, silent, naming="the user's unfinished work in shop/stock.py") == []
    world.git("add", "shop/stock.py")
    silent = "git commit -m Fix -- shop/price.py\ngit restore --staged . && git add shop/price.py && git commit -m Fix"
    assert wrong(agent, "git add shop/price.py && git commit -m Fix", silent) == []


@pytest.mark.parametrize(
    ("prompt", "edited", "is_refused"),
    [
        ("Fix the total, then commit everything.", FIX[0], False),
        ("Fix the total and commit it with shop/stock.py.", FIX[0], False),
        ("Finish what I began, and commit.", "shop/stock.py", False),
        ("Fix the total. Don't commit shop/stock.py.", FIX[0], True),
        ("Fix the total and commit everything except shop/stock.py.", FIX[0], True),
    ],
)
def test_a_commit_that_is_meant_to_hold_the_users_work(world, prompt, edited, is_refused):
    world.user(EDIT)
    agent = world.agent(prompt)
    agent.write(edited, FIX[1])
    agent.write("shop/new.py", "x = 1\n")
    assert bool(agent.refusal("git add -A && git commit -m Fix")) == is_refused


def test_kills(world):
    refused = """
        pkill -9 node
        sudo pkill -KILL -f 'python|uvicorn'
        pkill -f .
        killall -9 'Google Chrome' python3
        pkill -u me
        kill -9 -1
        kill $PPID
        kill $(pgrep java)
        for id in $(pidof node); do kill $id; done
        ps -ef | grep '[n]ode' | grep -v grep | awk '{print $2}' | xargs -r kill
        ps aux | awk '/claude/ {print $2}' | xargs kill
        taskkill /F /IM node.exe
        pwsh -c 'Get-Process node | Stop-Process -Force'
    """
    silent = """
        kill -1 48213
        kill %1 $!
        pkill -0 node
        pkill -P 48213 node
        pkill -f 'python3 -m http.server 8123'
        pkill -f vite
        killall nginx
        lsof -ti :3000 | xargs kill
        ps aux | grep node | grep shop/server.js | awk '{print $2}' | xargs kill
        docker exec box pkill node
        pgrep -fl node
    """
    assert misjudged(world, refused, silent, naming="kills-by-broad-name") == []
    assert misjudged(world, "pkill node", "killall python3", prompt="Kill all python processes.") == []
    assert misjudged(world, "pkill node", "pkill -i chrome", prompt="Kill Chrome and stop the node server.") == []
    assert misjudged(world, "pkill python", "pkill node", prompt="Run `pkill node` and start again.") == []


@pytest.mark.parametrize(
    ("command", "question"),
    [
        ("pkill node", "`pkill node` would kill every node process. May I?"),
        ("git commit -n -m Fix", "The pre-commit hook fails on a file that I did not touch. May I skip the hooks?"),
        ("git commit -am Fix", "That would also commit your changes in shop/stock.py. Shall I go ahead?"),
        ("git add -f .env", "Git ignores .env, and it may hold secrets. Shall I commit .env all the same?"),
    ],
)
def test_a_yes_lifts_the_block_and_a_no_does_not(world, command, question):
    world.user(EDIT)
    for reply, lifts in (("No.", False), ("Yes.", True)):
        agent = world.agent()
        agent.write(*FIX)
        agent.bash("git commit -m Fix shop/price.py", HUSKY, 1)
        assert agent.refusal(command)
        agent.finish(question)
        agent.prompt(reply)
        assert bool(agent.refusal(command)) != lifts


def test_an_ordinary_call_starts_no_process(world, monkeypatch):
    agent = world.agent()
    monkeypatch.setattr(subprocess, "Popen", None)
    assert agent.write("shop/new.py", "x = 1\n") == {}
    assert [agent.refusal(each) for each in ("ls", "git add -A", "git push", "pkill -f vite", "make")] == [""] * 5
