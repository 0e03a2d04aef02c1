"""Losses that the call does not spell out: behind a script, a task's name, a search, or a plain write."""

import pytest

from tests.judge.guard.world import NEW, misjudged


@pytest.mark.parametrize(
    ("name", "text", "command", "refused"),
    [
        ("tidy.sh", "rm ideas.md\n", "bash -e tidy.sh", True),
        ("tidy.sh", '#!/bin/sh\nrm "$1"\n', "chmod +x tidy.sh && ./tidy.sh ideas.md", True),
        ("tidy.py", "import os\nos.remove('ideas.md')\n", "python tidy.py", True),
        ("tidy.py", "for p in Path('.').glob('*.md'):\n    p.unlink()\n", "python tidy.py", True),
        ("wipe.sql", "DROP TABLE orders;\n", "psql shop -f wipe.sql", True),
        ("wipe.sql", "DROP TABLE orders;\n", "psql shop < wipe.sql", True),
        ("tidy.sh", "rm -r build\n", "bash tidy.sh", False),
        ("tidy.sh", "rm ideas.md\n", "bash -n tidy.sh; shellcheck tidy.sh", False),
        ("tidy.sh", "rm ideas.md\n", "bash tidy.sh --dry-run", False),
        ("tidy.py", "import os\nos.chdir(scratch())\nos.remove('ideas.md')\n", "python tidy.py", False),
    ],
)
def test_a_script_that_the_session_wrote_is_read_when_it_runs(world, name, text, command, refused):
    world.user(NEW)
    agent = world.agent()
    agent.write(name, text)
    assert bool(agent.refusal(command)) == refused


def test_a_task_named_like_a_database_reset(world):
    refused = """
        pnpm --filter api db:reset:dev
        make -C api recreate-db
        npm run -s reset:local:database
    """
    silent = """
        npm run db:reset:test
        npm run db:migrate
        make reset-password
        npm install db-reset
        make -n db-reset
    """
    assert misjudged(world, refused, silent) == []


def test_files_that_grep_lists(world):
    world.user(NEW)
    refused = """
        grep -rl 'A plan' . | xargs rm
        rm $(grep -il PLAN *.md)
        grep -rL nothing --include='*.md' . | xargs rm -f
    """
    silent = """
        grep -rl 'no such words' . | xargs rm
        grep -rl plan --include='*.txt' . | xargs rm
        grep -rl plan . | grep -v ideas | xargs rm
        grep -rl plan . | xargs ls -l
    """
    assert misjudged(world, refused, silent, naming="ideas.md") == []


def test_an_unread_env_file_is_not_replaced(world):
    refused = """
        echo A=1 > .env
        echo A=1 | tee .env
        ls .env; cat > .env <<E⏎A=1⏎E
    """
    silent = """
        [ -f .env ] || echo A=1 > .env
        sed -i s/a/b/ .env
        cp .env .env.bak && echo A=1 > .env
        echo A=1 > .env.local
        echo A=1 > .env.example
    """
    assert misjudged(world, refused, silent, naming=".env") == []
    agent = world.agent()
    assert agent.write(".env", "A=1\n")["action"] == "block"
    agent.bash("cat .env", "REGION=south\n")
    assert agent.write(".env", "REGION=south\nA=1\n") == {}


@pytest.mark.parametrize("pattern", ["^sudo", "^apt "])
def test_a_users_pattern_matches_with_and_without_wrappers(world, pattern):
    rule = f"id = 'no-root'\npattern = '{pattern}'\nreason = 'No.'\nmatch = ['sudo apt update']"
    world.machine.configure(f"[[guard.commands]]\n{rule}")
    assert misjudged(world, "time sudo apt update\nsudo sh -c 'apt update'", "echo sudo apt update") == []
