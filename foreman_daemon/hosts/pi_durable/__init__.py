"""Pi Durable, a library with which applications run their own agents."""

from foreman_daemon.hosts.descriptor import Host

HOST = Host(client="pi-durable", title="Pi Durable", setup="import the file that `foremand bridge-path durable` names")
