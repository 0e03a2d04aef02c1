"""Deep Agents' results. Its tools go by Claude Code's names."""

from foreman_daemon.core.events import Call, ToolResult
from foreman_daemon.hosts.claude import claude_operation, failed_result
from foreman_daemon.hosts.hook_host import HookHost
from foreman_daemon.hosts.hook_input import HookInput


def _result(call: Call, hook: HookInput) -> ToolResult:
    return failed_result(call, hook.output, bool(hook.is_interrupt)) if hook.failed else ToolResult(call, hook.output)


DEEP_AGENTS = HookHost("deepagents", claude_operation, _result)
