"""The test runners that are known by name, one entry each."""

from foreman_daemon.judge.readers.checks.runners import compiled, javascript, python, scripting

RUNNERS = (*python.RUNNERS, *javascript.RUNNERS, *compiled.RUNNERS, *scripting.RUNNERS)
