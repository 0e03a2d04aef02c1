"""`foremand receipt`."""

import json

from markdown_it import MarkdownIt

from tests.support.live import PRICE, RIGHT, RUN, SHOP, SWAPPED, WRONG, Live, looked_up, published
from tests.support.machine import put


def outcomes(machine, repo, *commits):
    return [looked_up(machine, repo, *filter(None, [commit]))["outcome"] for commit in commits]


def test_each_commit_and_the_tree_has_its_own_and_no_daemon_is_needed(machine):
    agent = Live(machine, repo := published(machine)).put(PRICE, SWAPPED).run(RUN).run("git commit -qam Swap")
    agent.put(PRICE, WRONG).run(RUN).run("git commit -qam Break").done("test_total fails.")
    put(repo, {PRICE: f"{RIGHT}RATE = 1\n"})
    machine.out("foremand", "stop")
    assert outcomes(machine, repo, "HEAD~2", "HEAD~1", "HEAD", "") == [
        "unverified",
        "verified",
        "failing",
        "unverified",
    ]
    assert "test_total" in machine.out("foremand", "receipt", "HEAD", cwd=repo)
    assert not machine.status()["running"]


def test_a_commit_that_lacks_a_file_has_not_passed_though_the_tree_has(shared):
    agent = Live(shared, repo := published(shared)).put("sums.py", RIGHT).put(PRICE, "from sums import total\n")
    agent.run(RUN).run("git commit -qam Split").done()
    assert outcomes(shared, repo, "HEAD", "") == ["unverified", "verified"]


def test_a_mark_stands_for_every_later_commit_of_its_branch(shared):
    agent = Live(shared, repo := published(shared)).run("git checkout -qb pdf")
    agent.put("pdf.py", "def to_pdf():\n    raise NotImplementedError\n").run("git add -A; git commit -qm PDF")
    agent.put(PRICE, SWAPPED).run(RUN).run("git commit -qam Swap").done("to_pdf is a stub.")
    receipt = looked_up(shared, repo, "pdf")
    assert (receipt["outcome"], [mark["kind"] for mark in receipt["marks"]]) == ("unverified", ["stub"])


def test_its_markdown_is_a_table_in_which_the_agents_text_stays_text(shared):
    agent = Live(shared, repo := published(shared)).put(PRICE, SWAPPED).run(f"{RUN} 2>&1 | tail -3 # `<b>` @all")
    agent.run("git commit -qam '<img src=x> [a](http://example.invalid)'").done()
    text = shared.out("foremand", "receipt", "HEAD", "--format", "markdown", cwd=repo)
    page = MarkdownIt("commonmark").enable("table").render(text)
    assert page.startswith("<h3>Checks pass") and page.count("<td>") == 3 and "<td>1 passed</td>" in page
    assert not [tag for tag in ("<img", "<a ", "<b>") if tag in page]


def test_the_results_of_a_check_count(machine):
    trial = f'[[evidence.commands]]\nid = "tests"\ncommand = {json.dumps(RUN.split())}\nrequired = true\n'
    repo = machine.repo({**SHOP, ".foreman.toml": trial})
    machine.api()
    put(repo, {PRICE: SWAPPED})
    machine.out("foremand", "check", "--trust", cwd=repo)
    assert outcomes(machine, repo, "", "HEAD") == ["verified", "unverified"]


def test_what_cannot_be_looked_up_gets_a_clear_answer(machine):
    unknown = machine.run("foremand", "receipt", "0123abc", cwd=(repo := machine.repo(SHOP)))
    outside = machine.run("foremand", "receipt")
    assert unknown.returncode and "no commit '0123abc'" in unknown.stderr
    assert outside.returncode and "no git repository" in outside.stderr
    assert outcomes(machine, repo, "", "HEAD") == ["unverified"] * 2 and not machine.data.exists()
    machine.out("git", "init", "-q", "empty")
    assert outcomes(machine, machine.home / "empty", "") == ["unverified"]
