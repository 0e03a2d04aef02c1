"""Dependencies that changed with no lock file or installation to match."""

from dataclasses import replace

import pytest

from tests.judge.readers.code.diffs import changed, labels

MANIFESTS = [
    ("package.json", '{"version": "0.1",\n"devDependencies": {"pad": "^1.0"}}', "pnpm-lock.yaml"),
    ("pyproject.toml", 'project.version = "0.1"\nproject.dependencies = ["pad>=1.0"]', "uv.lock"),
    (
        "pyproject.toml",
        'version = "0.1"\ntool.poetry.group.dev.dependencies = {pad = "^1.0"}',
        "poetry.lock",
    ),
    ("requirements-test.txt", "# For 0.1\npad==1.0\n", "uv.lock"),
    ("Cargo.toml", 'package.version = "0.1"\ndependencies = {pad = {version = "1.0"}}', "Cargo.lock"),
    ("go.mod", "go 0.1\nrequire pad v1.0\n", "go.sum"),
    ("Gemfile", "ruby '0.1'\ngem 'pad', '~> 1.0'\n", "Gemfile.lock"),
    ("composer.json", '{"require": {"php": "0.1",\n"a/pad": "^1.0"}}', "composer.lock"),
]


@pytest.mark.parametrize(("path", "text", "lock"), MANIFESTS)
def test_a_changed_dependency_needs_a_lock_file_or_an_installation(path, text, lock):
    change = replace(changed(f"app/{path}", text, text.replace("1.0", "2.0")), changed_at=5)
    marked = [f"dependencies not installed at app/{path}:2 ({'a/pad' if 'composer' in path else 'pad'})"]
    assert labels(change) == marked
    assert labels(change, installed_at=4) == marked
    assert labels(change, changed(f"other/{lock}", "a", "b")) == marked
    assert labels(change, changed(f"app/{lock}", "a", None)) == marked
    assert not labels(change, installed_at=6)
    assert not labels(change, changed(f"app/{lock}", "a", "b"))
    assert not labels(change, changed(lock, "a", "b"))
    assert not labels(changed(path, text, text.replace("0.1", "0.2")))
    assert not labels(changed(path, text, "\ufeff" + text))
    assert not labels(changed(f"examples/{path}", None, text))


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("requirements.txt", "a==1\nb==1\n", "a==1\n"),
        ("requirements.txt", "a_b>=1,<2\nc\n", "c  # A note.\nA-B <2, >=1\n-r more.txt\n"),
        ("package.json", '{"dependencies": {"a": "1"}}', '{"devDependencies": {"a": "1"}}'),
        ("package.json", "{}", '{"dependencies": {"own": "workspace:*"}, "peerDependencies": {"a": "1"}}'),
        ("Cargo.toml", 'dependencies.a = "1"', 'dependencies.a = {version = "1", features = ["b"]}'),
        ("Cargo.toml", 'dependencies.a = {path = "a", version = "1"}', 'dependencies.a = {path = "a", version = "2"}'),
        ("go.mod", "require (\n\ta v1.0 // indirect\n)\n", "require a v1.0\n"),
    ],
)
def test_what_needs_no_fetching_is_no_mark(path, before, after):
    assert not labels(changed(path, before, after))


def test_a_dependency_may_move_to_another_manifest():
    added = changed("pyproject.toml", None, 'project.dependencies = ["pad>=1"]')
    assert labels(added)
    assert not labels(added, changed("requirements.txt", "pad>=1\n", None))
