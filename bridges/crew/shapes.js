/** What a stored entry must look like to get a view of its own. Sessions outlive releases, so older shapes fit too. */

import { Type } from "typebox";

const text = Type.String();
const texts = Type.Array(text);
const count = Type.Number();
const flag = Type.Boolean();

/**
 * @template {import("typebox").TProperties} Required
 * @template {import("typebox").TProperties} Optional
 * @param {Required} required
 * @param {Optional} optional
 */
function shape(required, optional) {
  return Type.Intersect([Type.Object(required), Type.Partial(Type.Object(optional))]);
}

const usage = shape({}, { totalTokens: count, cost: shape({}, { total: count }) });
const spent = { elapsed_ms: count, usage };
const receipt = Type.Object({ text });
const ending = { status: text, output: text, error: text, receipt, ...spent };

export const Spent = shape({}, spent);
export const Ending = shape({}, ending);
export const Agent = shape(
  {},
  {
    agent_id: text,
    state: text,
    availability: text,
    unavailable_reason: text,
    latest_turn: shape({}, { status: text }),
    latest_result: Ending,
    task: text,
    tools: texts,
    model: text,
    thinking_level: text,
    session_file: text,
    recent_messages: Type.Array(shape({}, { source_agent_id: text, content: text })),
    ...spent,
  },
);
export const Job = shape(
  { agent_id: text, status: text },
  {
    agent: text,
    task: text,
    queued: flag,
    activity: texts,
    outcome: text,
    data: Type.Unknown(),
    error: text,
    attempts: count,
    debug: Type.Unknown(),
    receipt,
    ...spent,
  },
);

export const JackCall = shape(
  {},
  { task: text, agent: text, run_mode: text, tasks: Type.Array(Type.Object({ task: text })) },
);
export const SpawnCall = shape({ task: text }, { agent_id: text });
export const MessageCall = shape({ agent_id: text, message: text }, { behavior: text });
export const AgentCall = shape({}, { agent_id: text, recursive: flag, timeout_ms: count });
export const Answer = Type.Object({});
export const GiveUp = Type.Object({ reason: text });

export const Batch = shape({ results: Type.Array(Job) }, { notes: texts });
export const Spawned = shape({ agent_id: text, turn_id: text, status: text }, { agent: Agent });
export const Sent = Type.Union([
  shape({ agent_id: text, disposition: text }, { error: text }),
  shape({ agent_id: text, delivered: flag }, { error: text }),
]);
export const Waited = Type.Union([
  shape({ event: Type.Literal("message"), agent_id: text, message: text }, spent),
  shape({ event: Type.Literal("timeout") }, { agent_id: text }),
  shape({ agent_id: text, status: text }, { event: Type.Literal("turn"), ...ending }),
]);
export const Status = Type.Union([Type.Object({ agents: Type.Array(Agent) }), Type.Object({ agent: Agent })]);
export const Cancelled = Type.Object({ agent_id: text, affected_agent_ids: texts, cancelled_turn_ids: texts });
export const Deleted = shape(
  { agent_id: text, deleted_agent_ids: texts },
  { trashed_session_files: texts, failures: Type.Array(Type.Object({ agent_id: text, error: text })) },
);
export const Mail = Type.Union([
  shape({ source_agent_id: text }, { destination_agent_id: text, status: text, ...spent }),
  shape({ agent_id: text }, { status: text, ...spent }),
]);
