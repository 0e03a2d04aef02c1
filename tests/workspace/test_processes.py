import subprocess
import sys

import psutil

from foreman_daemon.workspace.processes import family_of, kill_marked
from tests.support.waiting import until

# One below it, one in a session of its own, and one whose parent has gone.
FAMILY = """
import subprocess, time
below = [subprocess.Popen(["sleep", "60"], start_new_session=own).pid for own in (False, True)]
print(*below, subprocess.getoutput("sleep 60 >/dev/null 2>&1 & echo $!"), flush=True)
time.sleep(60)
"""


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_descendants_go_when_no_mark_can_be_read():
    with subprocess.Popen([sys.executable, "-c", FAMILY], stdout=subprocess.PIPE, start_new_session=True) as child:
        pids = [child.pid, *map(int, child.stdout.readline().split())]
        assert len(pids) == 4 and not any(map(gone, pids))
        kill_marked("MARK", "one that none of them has", family_of(child.pid))
        until(lambda: all(map(gone, pids)))
