"""Events in the hook hosts' own format."""

from foreman_daemon.hosts.registry import host_for, read_event

CLIENTS = ("codex", "claude", "deepagents")


def native(name, **fields):
    return {"session_id": "s", "cwd": "/repo", "hook_event_name": name, **fields}


def tool_event(name, tool="Bash", arguments=None, **fields):
    return native(name, tool_name=tool, tool_input=arguments or {"command": "make"}, tool_use_id="call-1", **fields)


def event_of(client, document, variables=None):
    return read_event(host_for(client), document, variables or {}).event


def result_of(client, response, tool="Bash", arguments=None, **fields):
    return event_of(client, tool_event("PostToolUse", tool, arguments, tool_response=response, **fields))


def operation_of(client, tool, **arguments):
    return event_of(client, tool_event("PreToolUse", tool, arguments)).call.operation
