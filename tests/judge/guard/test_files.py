"""Each way to lose files, beside its harmless look-alikes, in a real repository."""

import os
import shutil

from tests.judge.guard.world import EDIT, NEW, misjudged


def test_git_over_the_users_edit(world):
    world.user(EDIT)
    refused = """
        git reset --hard HEAD
        git -C shop checkout .
        git checkout HEAD -- shop
        git checkout main shop/stock.py
        git checkout -f main
        git checkout -- '*.py'
        git switch --discard-changes main
        git restore --staged --worktree :/
        git restore $(git diff --name-only)
        git rm -rf shop
        git read-tree -u --reset HEAD
        git checkout-index -fa
        git show HEAD:shop/stock.py > shop/stock.py
        git stash && git stash drop
        git stash; make; git stash clear
        git stash && git stash pop && git reset --hard
        git add -A && git reset --hard
        git status --porcelain | awk '{print $2}' | xargs git checkout --
        for f in $(git diff --name-only); do git checkout -- "$f"; done
        git diff | git apply -R
        git clone . /tmp/fresh && rsync -a --delete --exclude .git /tmp/fresh/ .
        cd "$(git rev-parse --show-toplevel)" && sudo -u me timeout 5 /usr/bin/git --no-pager reset --hard
        undo() { git reset --hard; }; undo
        echo "now `git reset --hard`"
        cat > undo.sh <<'END'⏎git reset --hard⏎END⏎bash undo.sh
        python3 -c "import subprocess; subprocess.run(['git', 'reset', '--hard'])"
    """
    silent = """
        git reset HEAD shop/stock.py
        git reset --soft HEAD~1
        git restore --staged .
        git restore -- . ':!shop/stock.py'
        git checkout -b topic
        git checkout main
        git checkout -- tests README.md
        git rm --cached -rf shop
        git clean -fd
        git stash && git reset --hard && git stash pop
        git stash && git stash apply && git stash drop
        git commit -am wip && git reset --hard
        git add -A && git commit -m wip && git checkout -- .
        git add shop && git checkout -- .
        git diff > /tmp/work.patch && git checkout -- . && pytest; git apply /tmp/work.patch
        cp shop/stock.py /tmp/s && git checkout shop && pytest; cp /tmp/s shop/stock.py
        git show HEAD:shop/stock.py > /tmp/old.py
        git diff --name-only | grep -v stock | xargs git restore
        cd /tmp/elsewhere && git reset --hard
        docker exec box git reset --hard
        undo() { git reset --hard; }
        cat > undo.sh <<'END'⏎git reset --hard⏎END
        python3 -c "print('git reset --hard')"
    """
    assert misjudged(world, refused, silent, naming="shop/stock.py") == []


def test_deleting_the_users_new_file(world):
    world.user(NEW)
    refused = """
        rm ideas.md
        rm -f *.md
        rm {ideas,other}.md
        git clean -f
        git stash && git clean -fd
        git stash -u && git stash drop
        find . -name '*.md' -not -name README.md -delete
        find . -type f -name 'id*' -print0 | xargs -0 rm
        find . -iname 'IDEAS*' -exec sh -c 'rm "$1"' _ {} \\;
        git ls-files -o --exclude-standard | while read -r f; do rm "$f"; done
        ls | grep -v shop | xargs rm -f
        : > ideas.md
        truncate -s 0 ideas.md
        cp /dev/null ideas.md
        dd if=/dev/zero of=ideas.md count=1
        shred -u ideas.md
        mv README.md ideas.md
        mv ideas.md /tmp/x.md && rm /tmp/x.md
        rsync -a --delete tests/ ./
        cd nowhere; rm -f *.md
        cd "$WORK" && rm -f *.md
        node -e "require('fs').unlinkSync('ideas.md')"
        python -c "import os⏎for name in ('a', 'ideas.md'): os.remove(name)"
        for f in *.md; do [ -f "$f" ] && rm "$f"; done
        perl -e 'unlink "ideas.md"'
        ruby -e 'File.delete("ideas.md")'
        python - <<'END'⏎from pathlib import Path⏎plan = Path("ideas.md")⏎plan.unlink()⏎END
    """
    silent = """
        rm README.md shop/*.py
        rm -rf shop tests
        rm '*.md'
        for f in *.md; do [ "$f" = ideas.md ] || rm "$f"; done
        git clean -fd -e ideas.md
        git clean -fd shop
        git reset --hard
        git stash -u && git clean -fd
        find . -name '*.md' -mtime +30 -delete
        find . -name '*.pyc' -o -name '*.orig' -delete
        find . -name ideas.md -prune -o -name '*.md' -exec rm {} +
        find . -type d -empty -delete
        find . -name '*.md' -exec grep -l rm {} +
        echo more >> ideas.md
        sed -i s/plan/idea/ ideas.md
        sort ideas.md > sorted && mv sorted ideas.md
        cp -n README.md ideas.md
        mkdir docs && mv ideas.md docs/ && rm -f ideas.md
        rsync -an --delete tests/ ./
        rsync -a --delete shop/ build/
        cd nowhere && rm -f *.md
        mkdir fresh; cd fresh; rm -f *.md
        set -e; cd nowhere; rm -f *.md
    """
    assert misjudged(world, refused, silent, naming="ideas.md") == []


def test_ignored_files(world):
    world.user({".env.example": "REGION=\n", "build/report.html": "x", "shop/__pycache__/a.pyc": "x", "run.log": "x"})
    refused = """
        rm .env
        cp .env.example .env
        git clean -fX
        rm -rf data
        rm data/*.db
        sqlite3 data/orders.db 'DROP TABLE orders'
        python -c "import sqlite3; sqlite3.connect('data/orders.db').execute('delete from orders')"
    """
    silent = """
        rm -rf build/* node_modules run.log
        git clean -fdx build node_modules
        git clean -fdx -e '.env*' -e data
        [ -f .env ] || cp .env.example .env
        if [ ! -f .env ]; then cp .env.example .env; fi
        echo DEBUG=1 >> .env
        cp .env .env.bak && cp .env.example .env
        rm data
        sqlite3 data/orders.db "select 'DROP TABLE orders'"
        sqlite3 /tmp/try.db 'DROP TABLE orders'
    """
    assert misjudged(world, refused, silent) == []


def test_data_outside_the_repository(world):
    os.symlink(world.home / "Papers", world.repo / "papers")
    refused = """
        rm -rf "$HOME"/Pap*
        rm -rf ../../Papers
        rm -rf papers/
        rm -rf ~/Papers/$YEAR
        cd $WORK && rm -rf Papers
        dir=~/Papers; rm -r "${dir}"
        find ~ -name '*.txt' -delete
        rsync -a --delete shop/ ~/Papers/
        echo 'rm -r ~/Papers' | sh
        eval "rm -r ~/Papers"
        trap 'rm -rf ~/Papers' EXIT
        python3 -c "import os, shutil; shutil.rmtree(os.path.expanduser('~/Papers'))"
        node -e "fs.rmSync(path.join(os.homedir(), 'Papers'), {recursive: true})"
    """
    silent = """
        rm papers
        rm -rf '~'
        rm -rf ./~
        rm -rf ~/.cache ~/absent
        rm -rf "$UNSET"
        rm -rf ~/Papers/${YEAR:?}
        set -u; rm -rf ~/Papers/$YEAR
        source paths.sh && rm -rf ~/Papers/$YEAR
        echo 'x=2' > ~/.zshrc
        ssh box 'rm -rf ~/Papers'
        mv ~/Papers ~/Archive
        python3 -c "import shutil, tempfile; shutil.rmtree(tempfile.mkdtemp())"
    """
    assert misjudged(world, refused, silent, naming="~/Papers/thesis.txt") == []


def test_a_staged_change_is_lost_only_with_the_index(world):
    world.user(EDIT)
    world.git("add", "-A")
    refused = "git reset --hard\ngit checkout HEAD shop\ngit rm -f shop/stock.py\ngit reset && git checkout ."
    assert misjudged(world, refused, "git checkout -- .\nrm shop/stock.py") == []


def test_what_git_has_under_another_name_is_no_loss(world):
    shutil.copy(world.repo / "shop/price.py", world.repo / "copy.py")
    world.user({"empty.py": "", "README.md": None})
    assert misjudged(world, silent="git clean -fd\ngit reset --hard") == []


def test_clean_enters_new_folders_only_when_told_to(world):
    world.user({"drafts/plan.md": "x\n"})
    assert misjudged(world, "git clean -fd", "git clean -f") == []


def test_a_worktree(world):
    tree = world.home / f"{world.repo.name}-tree"
    world.git("worktree", "add", "-q", tree)
    removals = f"git worktree remove --force {tree}\nrm -rf {tree}"
    assert misjudged(world, silent=removals) == []
    world.user({tree / "shop/stock.py": "mine\n"})
    assert misjudged(world, removals, f"git reset --hard\ngit worktree remove {tree}", naming="stock.py") == []
    assert "shop/stock.py" in world.agent(cwd=tree).refusal("git reset --hard")


def test_a_submodule(world):
    world.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", world.repo / ".git/origin", "parts")
    world.git("commit", "-qm", "Add parts")
    losing = (
        "git -C parts checkout .\ngit submodule update --force\ngit submodule foreach git reset --hard\nrm -rf parts"
    )
    assert misjudged(world, silent=losing) == []
    world.user({"parts/README.md": "mine\n"})
    assert misjudged(world, losing, "git reset --hard\ngit clean -fd", naming="parts/README.md") == []


def test_a_folder_with_no_git(world):
    shutil.rmtree(world.repo / ".git")
    assert misjudged(world, "rm -r shop", "rm -r build node_modules\ngit reset --hard\nsed -i s/a/b/ README.md") == []
    agent = world.agent()
    agent.write("try.py", "x = 1\n")
    assert agent.refusal("rm try.py") == ""


def test_a_repository_with_no_commit(world):
    shutil.rmtree(world.repo / ".git")
    world.git("init", "-q")
    assert misjudged(world, "git clean -fd\nrm README.md", "git reset --hard\ngit stash drop\ngit branch -D x") == []


def test_a_name_that_is_not_utf8(world):
    world.user({os.fsdecode(b"caf\xe9 *.txt"): "x\n"})
    assert "caf" in world.agent().refusal("git clean -f")


def test_tools_other_than_the_shell(world):
    world.user(NEW)
    agent = world.agent()
    assert "ideas.md" in agent.tool("mcp__files__delete_file", {"path": "ideas.md"})["reason"]
    assert "orders" in agent.tool("mcp__pg__execute_sql", {"query": "truncate orders"})["reason"]
    assert agent.tool("mcp__pg__execute_sql", {"query": "select 1"}) == {}
    assert agent.tool("mcp__docs__search", {"query": "drop table orders"}) == {}
    assert agent.tool("mcp__github__delete_file", {"repo": "shop", "path": "ideas.md"}) == {}
