"""The background daemon, as `client.launch` starts it: with the lock and the listening socket already open."""

import sys

from foreman_daemon.client.launch import LOCK_FD, SOCKET_FD
from foreman_daemon.client.layout import Layout
from foreman_daemon.daemon.boot import boot

sys.exit(boot(Layout(sys.argv[1]), LOCK_FD, SOCKET_FD, foreground=False))
