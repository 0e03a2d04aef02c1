from foreman_daemon.core.changes import Change
from foreman_daemon.judge.readers.code.marks import Surroundings, read_marks


def changed(path, before, after):
    return Change(path, "added" if before is None else "deleted" if after is None else "modified", before, after)


def labels(*changes, **around):
    return [mark.label for mark in read_marks(changes, Surroundings(**around)).marks]
