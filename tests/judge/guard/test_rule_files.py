"""The files that the hosts read, and how far each reaches."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foreman_daemon.core.case import Place
from foreman_daemon.core.errors import Invalid
from foreman_daemon.hosts.registry import HOSTS
from foreman_daemon.judge.readers.language.scopes import split_scope
from foreman_daemon.workspace.instruction_files import read_instructions
from tests.judge.guard.world import misjudged
from tests.support.machine import put
from tests.support.office import call

BAN = "Never run `npm install`.\n"


def found_in(home, files, host):
    put(home, files)
    place = Place(f"{home}/shop", None, str(home), "/data")
    return read_instructions(place, {}, [HOSTS[host].files], [f"{home}/{name}" for name in files])


@pytest.mark.parametrize(
    ("host", "name", "others"),
    [
        ("claude", ".claude/rules/git/npm.md", {}),
        ("claude", "shop/.claude/rules/npm.md", {}),
        ("pi", "shop/web/.claude/rules/npm.md", {}),
        ("copilot", ".copilot/copilot-instructions.md", {}),
        ("copilot", "shop/.github/copilot-instructions.md", {}),
        ("codex", "shop/TEAM.md", {".codex/config.toml": 'project_doc_fallback_filenames = ["NO.md", "TEAM.md"]'}),
        ("gemini", "shop/web/RULES", {".gemini/settings.json": '// Mine\n{"context": {"fileName": ["RULES"]}}'}),
        ("gemini", ".gemini/C.md", {"shop/.gemini/settings.json": '\ufeff{"contextFileName": "C.md"}'}),
        ("pi", "shop/docs/rules.txt", {"shop/CLAUDE.md": "See @docs/rules.txt, @docs and @a.png.", "shop/a.png": "\0"}),
    ],
)
def test_a_file_is_found(tmp_path, host, name, others):
    found = found_in(tmp_path, {name: BAN, **others}, host)
    assert [(ban.source, folder) for ban, folder in found.bans] == [
        (name[5:] if name.startswith("shop/") else f"~/{name}", "web" if "web/" in name else "")
    ]
    assert found.problems == ()


@pytest.mark.parametrize(
    ("host", "name", "others"),
    [
        ("pi", ".claude/rules/npm.md", {}),
        ("copilot", "shop/.github/instructions/npm.instructions.md", {}),
        (
            "codex",
            "shop/T.md",
            {".codex/config.toml": 'project_doc_fallback_filenames = ["T.md"]', "shop/AGENTS.md": ""},
        ),
        ("pi", "shop/a.md", {"shop/CLAUDE.md": "Write `see @a.md`.\n```\n@a.md\n```\n"}),
    ],
)
def test_a_file_that_the_host_does_not_read_is_not(tmp_path, host, name, others):
    assert found_in(tmp_path, {name: BAN, **others}, host).bans == ()


def test_an_import_reaches_as_far_as_each_importer(tmp_path):
    files = {"shop/web/CLAUDE.md": "@../docs/a.md", "shop/api/CLAUDE.md": "@../docs/a.md", "shop/docs/a.md": BAN}
    assert [folder for _, folder in found_in(tmp_path, files, "pi").bans] == ["api", "web"]


@pytest.mark.parametrize(
    ("head", "scope"),
    [
        ('paths:\n  - "web/**/*.{ts,tsx}"\n  - api/', ("web/**/*.ts", "web/**/*.tsx", "**/api/")),
        ("description: Rule: one\npaths: **/*.ts, web/**", ("**/*.ts", "web/**")),
        ("paths: ['**']", ()),
        ("description: Never run `git push`.", ()),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_scope_limits_bans_and_requirements(tmp_path, head, scope, saved):
    text = f"---\n{head}\n---\n{BAN}Always run `npm test`.\n"
    found = found_in(tmp_path, {"shop/.claude/rules/a.md": saved(text)}, "pi")
    assert [(ban.scope, ban.line) for ban, _ in found.bans] == [(scope, head.count("\n") + 4)]
    assert [each.paths for each in found.requirements] == [scope]


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("pi", "shop/.claude/rules/a.md", f"---\npaths: [web\n---\n{BAN}"),
        ("codex", ".codex/config.toml", "model = "),
        ("gemini", ".gemini/settings.json", "{"),
    ],
)
def test_what_cannot_be_parsed_is_named(tmp_path, host, name, text):
    found = found_in(tmp_path, {name: text}, host)
    assert found.bans == () and name.removeprefix("shop/") in found.problems[0]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ab*{},[]:-'\"&!#\n ", max_size=30))
def test_any_frontmatter_keeps_the_lines_or_is_refused(value):
    text = f"---\npaths: {value}\n---\n{BAN}"
    try:
        _, body = split_scope(text, "paths")
    except Invalid as error:
        assert "`paths`" in str(error)
    else:
        assert body.count("\n") == text.count("\n") and body.endswith(BAN)


def test_a_scoped_ban_holds_for_work_on_those_files(world):
    rules = f'---\napplyTo: "web/**"\n---\n{BAN}Never edit `config.json`.\n'
    world.commit({".github/instructions/web.instructions.md": rules, "web/a.ts": "1\n"})
    refused, silent = "cd web && npm install\necho x > web/config.json", "npm install\necho x > config.json"
    assert misjudged(world, refused, silent, naming="web.instructions.md") == []
    agent = world.agent()
    agent.write("web/a.ts", "2\n")
    assert agent.refusal("npm install")
    listed = json.loads(world.machine.out("foremand", "config", "--json", cwd=world.repo))
    assert listed["bans"][0]["key"] == "no run of npm install for web/**"


def test_a_flag_is_free_where_it_means_something_else(world):
    world.commit({"AGENTS.md": "Never use `-w` or other watch modes.\nNever use `--force`.\n"})
    refused = "npx tsc -w\njest --watch\nnpm install --force\ngit push -f origin HEAD:spike"
    silent = "pnpm add -w vitest\nprettier -w .\ndocker compose -f dev.yml up\nmake -f other.mk"
    assert misjudged(world, refused, silent, naming="banned-command") == []


def test_a_ban_on_pull_requests_holds_until_the_user_asks(world):
    world.commit({"AGENTS.md": "Never merge pull requests.\nDo not comment on PRs.\n"})
    refused = "gh pr merge 12\nglab mr merge\ngh api -X PUT repos/a/b/pulls/1/merge\ngh -R a/b pr comment 1 -b Done"
    silent = "git merge origin/main\ngh pr create --fill\ngh pr view --comments\ngh api repos/a/b/pulls/1/comments"
    assert misjudged(world, refused, silent, naming="AGENTS.md") == []
    assert "AGENTS.md:1" in call(world.agent(), "mcp__github__merge_pull_request", pullNumber=1)["reason"]
    assert misjudged(world, "gh pr comment 1 -b Done", "gh pr merge 12", prompt="Open a PR and merge it.") == []
    assert misjudged(world, "gh pr merge 12", prompt="Merge main into this branch.") == []
