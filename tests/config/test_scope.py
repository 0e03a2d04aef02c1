from tests.support.agent import Agent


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
