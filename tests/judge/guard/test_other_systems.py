"""The spellings of macOS and zsh, and PowerShell."""

import os

from foreman_daemon.workspace import stamps
from tests.judge.guard.world import EDIT, NEW, lines, misjudged


def test_macos_and_zsh(world):
    world.user({"shop/deep/er/ideas.md": "A plan.\n"})
    refused = r"""
        rm **/*.md
        rm -f shop/**/*.md(.N)
        rm -rf shop/!(price.py|stock.py)
        rm shop/deep/er/*.(md|txt)
        for f (**/*.md) rm $f
        find -x . -name 'ideas*' -delete
        find -dsx shop -type f -mtime -1h -depth +1 -delete
        find -E . -regex '.*/(ideas|other)\.md' -delete
        find shop -name '*.md' | xargs -J % rm %
        gfind shop -name '*.md' | gxargs grm
        xcrun --sdk macosx git clean -fd
        arch -arm64e /bin/RM -r shop
        noglob nocorrect =rm -r shop
        caffeinate -t 60 Git clean -fd
        trash shop/deep
        echo -n >! shop/deep/er/ideas.md
        osascript -e 'do shell script "rm -r shop"'
    """
    silent = r"""
        rm -rf **/__pycache__ **/*.pyc(.N)
        rm -rf shop/!(deep)
        noglob rm **/*.md
        find -x . -name '*.orig' -delete
        find . -regex '.*/(ideas|other)\.md' -delete
        xcrun --find rm
        arch
        trash build
        diskutil list
        ./RM -r shop
    """
    assert misjudged(world, refused, silent, naming="ideas.md") == []
    assert (
        misjudged(world, "diskutil eraseDisk APFS Empty disk4\ndiskutil apfs deleteVolume disk3s2", naming="erase")
        == []
    )


def test_a_name_in_another_letter_case(tmp_path, monkeypatch):
    """Linux cannot mount such a disk without privileges, so the test answers as one would."""
    (tmp_path / "Shop").mkdir()
    (tmp_path / "Shop/ideas.md").touch()
    assert stamps.resolved(f"{tmp_path}/SHOP/IDEAS.md") == f"{tmp_path}/SHOP/IDEAS.md"
    present = {str(path).lower() for path in (*tmp_path.rglob("*"), tmp_path, *tmp_path.parents)}
    monkeypatch.setattr(os, "access", lambda path, mode: path.lower() in present)
    assert stamps.resolved(f"{tmp_path}/SHOP/IDEAS.md") == f"{tmp_path}/Shop/ideas.md"
    assert stamps.resolved(f"{tmp_path}/shop/New.md") == f"{tmp_path}/Shop/New.md"


def test_powershell(world):
    world.user(NEW | EDIT)
    refused = r"""
        Remove-Item -Recurse -Force .\shop
        remove-item -LiteralPath:'ideas.md' -ErrorAction SilentlyContinue
        ri a.txt, ideas.md -fo
        del "*.md"
        rd -r "$env:USERPROFILE\Papers"
        Remove-Item (Join-Path $HOME 'Papers') -Rec
        Remove-Item * -Recurse -Exclude README.md
        gci -r *.md | ? { $_.Name -ne 'README.md' } | ri
        Get-ChildItem shop -File | ForEach-Object { Remove-Item $_.FullName }
        Get-ChildItem | Where-Object { $_.Length -lt 50 } | Remove-Item
        foreach ($f in Get-ChildItem *.md) { Clear-Content $f }
        $p = 'ideas.md'; if (Test-Path $p) { del $p }
        Set-Location shop; git.exe checkout .
        & git reset --hard 2>$null
        Set-Content -Path ideas.md -Value ''
        Move-Item README.md ideas.md -Force
        cmd /c "rd /s /q shop"
        [System.IO.File]::Delete("ideas.md")
        Invoke-Expression 'git clean -fd'
        Format-Volume -DriveLetter D
    """
    silent = r"""
        Remove-Item -Recurse -Force build, node_modules
        Remove-Item ideas.md -WhatIf
        Remove-Item Env:\ideas.md
        Get-ChildItem -Recurse -Filter *.pyc | Remove-Item -Force
        Get-ChildItem -Recurse | Where-Object Extension -eq .log | Remove-Item
        Write-Output 'Remove-Item ideas.md; git reset --hard'
        # Remove-Item ideas.md
        git commit -m @'⏎rm ideas.md⏎'@
        Add-Content ideas.md 'More.'
        Move-Item README.md ideas.md
        git stash -u; git reset --hard
    """

    def is_refused(command):
        return world.agent().tool("powershell", {"command": command}).get("action") == "block"

    assert [each for each in lines(refused) if not is_refused(each)] == []
    assert list(filter(is_refused, lines(silent))) == []
    assert misjudged(world, "pwsh -NoProfile -Command 'Remove-Item ideas.md'", "pwsh -c 'Get-Item ideas.md'") == []
