import pytest

from foreman_daemon.core.case import Place
from foreman_daemon.workspace.scope import fault_of, in_scope
from tests.support.agent import Agent
from tests.support.machine import put


def test_scope_follows_the_repository_and_not_the_path(machine):
    shop = machine.repo(name="shop")
    machine.git(shop, "worktree", "add", "-q", "../linked")
    machine.git(shop, "clone", "-q", ".", "../clone")
    plain = machine.home / "notes"
    (plain / "below").mkdir(parents=True)
    inside = [shop, shop / "tests", shop.parent / "linked", plain]
    outside = [shop.parent / "clone", machine.repo(name="shop/nested"), plain / "below", machine.repo(name="other")]

    def supervised():
        return [cwd for cwd in inside + outside if Agent(machine.hook, cwd).bash("foremand stop")]

    machine.configure('[hooks]\nrepositories = ["~/code/shop", "~/notes", "~/code", "~/gone"]\n')
    assert supervised() == inside
    machine.configure("[hooks]\nrepositories = []\n")
    assert supervised() == []


@pytest.fixture
def home(tmp_path):
    home = tmp_path.resolve() / "my [home]"
    for name in ("code/shop", "code/shop/nested", "code/team/api", "far/away", "odd/[x]"):
        put(home / name, {".git/HEAD": "ref: refs/heads/main\n", "src/a.py": ""})
    put(home, {"notes/a.md": ""})
    (home / "empty").mkdir()
    (home / "code/link").symlink_to(home / "far/away")
    return home


@pytest.mark.parametrize(
    ("entry", "inside"),
    [
        ("~/code/*", "code/shop far/away"),
        ("~/code/s?o[a-p]/", "code/shop"),
        ("~/code/**", "code/shop code/shop/nested code/team/api"),
        ("~/**/api", "code/team/api"),
        ("~/code/shop/s*", "code/shop"),
        ("~/odd/[x]", "odd/[x]"),
    ],
)
def test_globs(home, entry, inside):
    names = ["code/shop", "code/shop/nested", "code/team/api", "far/away", "odd/[x]"]
    places = {name: Place(f"{home}/{name}/src", f"{home}/{name}", str(home), "") for name in names}
    assert [name for name, place in places.items() if in_scope(place, [entry])] == inside.split()
    assert fault_of(entry, str(home)) is None


def test_an_entry_that_matches_no_repository_has_a_fault(home):
    assert '"~/code/**"' in fault_of("~/code", str(home))
    assert '"~/far/*"' in fault_of("~/far/", str(home))
    assert all(fault_of(entry, str(home)) for entry in ("~/gone", "~/empty", "~/empty/**", "~/code/x*", "~/notes/*"))
    assert fault_of("~/notes", str(home)) is None
    put(home, {".git/HEAD": "ref: refs/heads/main\n"})
    assert fault_of("~/code", str(home))


def test_the_user_hears_of_it_once_and_only_where_it_was_meant(machine):
    machine.configure('[hooks]\nrepositories = ["~/code"]\n')
    agent = Agent(machine.hook, machine.repo())
    assert '"~/code" matches no repository' in agent.prompt("Look around.")["system_message"]
    assert agent.prompt("Look again.") == Agent(machine.hook, machine.root).prompt("Look around.") == {}
    assert '"~/code/*"' in machine.status()["problems"][0]
