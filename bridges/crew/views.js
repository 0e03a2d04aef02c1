/** How each call, result and message looks in Pi's transcript. An entry that does not fit its shape is plain text. */

import { Text } from "@earendil-works/pi-tui";
import { Value } from "typebox/value";
import { textOf } from "../lib/text.js";
import { MESSAGE_TYPES } from "./inbox.js";
import { FAIL, RESULT } from "./names.js";
import { costs, Pen } from "./pen.js";
import * as shapes from "./shapes.js";

/**
 * @import * as Pi from "@earendil-works/pi-coding-agent"
 * @import { Static, TSchema } from "typebox"
 * @typedef {(entry: unknown, pen: Pen) => string[] | undefined} View
 */

/**
 * The one place where a stored entry is checked.
 * @template {TSchema} Shape
 * @param {Shape} shape
 * @param {(entry: Static<Shape>, pen: Pen) => string[]} draw
 * @returns {View}
 */
function view(shape, draw) {
  return (entry, pen) => (Value.Check(shape, entry) ? draw(entry, pen) : undefined);
}

/** @param {string} title */
function agentCall(title) {
  return view(shapes.AgentCall, ({ agent_id, recursive, timeout_ms }, pen) => [
    pen.title(title, agent_id, recursive === false && "not recursive", timeout_ms !== undefined && `${timeout_ms} ms`),
  ]);
}

/**
 * @param {Static<typeof shapes.Job>} job
 * @param {Pen} pen
 */
function drawJob(job, pen) {
  const status = job.queued ? "queued" : (job.outcome ?? job.status);
  const attempts = (job.attempts ?? 0) > 1 && `${job.attempts} attempts`;
  const steps = pen.expanded ? job.activity : job.status === "running" ? job.activity?.slice(-1) : [];
  return [
    pen.state(job.agent_id, status, job.agent, attempts, ...costs(job), job.task),
    ...pen.block(steps?.join("\n"), "dim"),
    ...pen.json(job.data),
    ...pen.ending(job),
    ...pen.json(job.debug),
  ];
}

/**
 * @param {Static<typeof shapes.Agent>} agent
 * @param {Pen} pen
 * @param {boolean} whole
 */
function drawAgent(agent, pen, whole) {
  const status = agent.latest_turn?.status ?? agent.state ?? "unknown";
  const unavailable = agent.availability === "unavailable" && "unavailable";
  const line = pen.state(agent.agent_id, status, unavailable, ...costs(agent), agent.task);
  if (!whole) return ["  ".repeat((agent.agent_id ?? "").split(".").length - 1) + line];
  const facts = [agent.model, agent.thinking_level, agent.tools?.join(", "), agent.session_file];
  const said = agent.recent_messages?.map(({ source_agent_id, content }) => `${source_agent_id}: ${content}`);
  return [
    line,
    ...pen.block(facts.filter(Boolean).join("\n"), "dim"),
    ...pen.block(agent.unavailable_reason, "warning"),
    ...pen.block(said?.join("\n")),
    ...pen.ending(agent.latest_result ?? {}),
  ];
}

/** @type {Record<string, {call: View, result: View}>} */
const VIEWS = {
  jack: {
    call: view(shapes.JackCall, ({ task, tasks, agent, run_mode = "sequential" }, pen) => [
      pen.title("jack", agent, tasks && `${tasks.length} tasks, ${run_mode}`),
      ...pen.block(task ?? tasks?.map((item) => item.task).join("\n")),
    ]),
    result: view(shapes.Batch, ({ results, notes }, pen) => [
      ...results.flatMap((job) => drawJob(job, pen)),
      ...pen.block(notes?.join("\n"), "warning"),
    ]),
  },
  [RESULT]: {
    call: view(shapes.Answer, (answer, pen) => [pen.title("answer"), ...pen.json(answer)]),
    result: view(shapes.Answer, (_, pen) => [pen.state("answer", "finished")]),
  },
  [FAIL]: {
    call: view(shapes.GiveUp, ({ reason }, pen) => [pen.title("give up"), ...pen.block(reason)]),
    result: view(shapes.GiveUp, (_, pen) => [pen.state("answer", "gave-up")]),
  },
  subagent: {
    call: view(shapes.SpawnCall, ({ agent_id, task }, pen) => [pen.title("subagent", agent_id), ...pen.block(task)]),
    result: view(shapes.Spawned, ({ agent_id, turn_id, status, agent }, pen) => [
      pen.state(agent_id, status, turn_id, agent?.model, agent?.tools?.join(", ")),
    ]),
  },
  agent_message: {
    call: view(shapes.MessageCall, ({ agent_id, message, behavior }, pen) => [
      pen.title("message", `to ${agent_id}`, behavior),
      ...pen.block(message),
    ]),
    result: view(shapes.Sent, (sent, pen) => {
      const older = "delivered" in sent && sent.delivered ? "delivered" : "failed";
      return [
        pen.state(sent.agent_id, "disposition" in sent ? sent.disposition : older),
        ...pen.block(sent.error, "error"),
      ];
    }),
  },
  subagent_wait: {
    call: agentCall("wait"),
    result: view(shapes.Waited, (waited, pen) => {
      if (waited.event === "timeout") return [pen.state(waited.agent_id, "running", "the wait timed out")];
      if (waited.event === "message") {
        return [pen.state(waited.agent_id, "message", ...costs(waited)), ...pen.block(waited.message)];
      }
      return [pen.state(waited.agent_id, waited.status, ...costs(waited)), ...pen.ending(waited)];
    }),
  },
  subagent_status: {
    call: agentCall("status"),
    result: view(shapes.Status, (status, pen) => {
      if (!("agents" in status)) return drawAgent(status.agent, pen, true);
      const lines = status.agents.flatMap((agent) => drawAgent(agent, pen, pen.expanded));
      return lines.length ? lines : pen.block("No subagents.", "muted");
    }),
  },
  subagent_cancel: {
    call: agentCall("cancel"),
    result: view(shapes.Cancelled, ({ agent_id, affected_agent_ids, cancelled_turn_ids: turns }, pen) => [
      pen.state(
        agent_id,
        turns.length ? "cancelled" : "idle",
        `turns ended: ${turns.length}`,
        affected_agent_ids.join(", "),
      ),
    ]),
  },
  subagent_delete: {
    call: agentCall("delete"),
    result: view(shapes.Deleted, ({ agent_id, deleted_agent_ids, trashed_session_files, failures }, pen) => [
      pen.state(agent_id, deleted_agent_ids.length ? "deleted" : "failed", deleted_agent_ids.join(", ")),
      ...pen.block(pen.expanded && trashed_session_files?.join("\n"), "dim"),
      ...pen.block(failures?.map((failure) => `${failure.agent_id}: ${failure.error}`).join("\n"), "error"),
    ]),
  },
};

/**
 * @param {Pi.Theme} theme
 * @param {{expanded?: boolean} | undefined} options
 * @param {(pen: Pen) => string[] | undefined} draw
 * @param {() => string} fallback
 */
function component(theme, options, draw, fallback) {
  const pen = new Pen(theme, options?.expanded === true);
  // A field of the other member of a union goes unchecked, and stored content may be anything.
  for (const attempt of [draw, () => pen.block(fallback())]) {
    try {
      const lines = attempt(pen);
      if (lines) return new Text(lines.join("\n"), 0, 0);
    } catch {}
  }
  return new Text("", 0, 0);
}

/**
 * @param {string} name
 * @returns {Pick<Pi.ToolDefinition, "renderCall" | "renderResult">}
 */
export function toolRenderers(name) {
  const views = VIEWS[name];
  return {
    renderCall: (args, theme, context) =>
      component(
        theme,
        context,
        (pen) => views?.call(args, pen),
        () => `${name} ${JSON.stringify(args) ?? ""}`,
      ),
    renderResult: (result, options, theme, context) => {
      // Pi gives the result of a call that threw empty details, which would fit an answer.
      const threw = context?.isError && name === RESULT;
      return component(
        theme,
        options,
        (pen) => (threw ? undefined : views?.result(result.details, pen)),
        () => textOf(result.content),
      );
    },
  };
}

/** @type {[string, Pi.MessageRenderer][]} */
export const messageRenderers = Object.entries(MESSAGE_TYPES).map(([kind, type]) => [
  type,
  (message, options, theme) => {
    const mailView = view(shapes.Mail, (mail, pen) => {
      const source = "source_agent_id" in mail ? mail.source_agent_id : mail.agent_id;
      const status = kind === "result" ? (mail.status ?? kind) : kind;
      return [pen.state(source, status, ...costs(mail)), ...pen.block(textOf(message.content))];
    });
    return component(
      theme,
      options,
      (pen) => mailView(message.details, pen),
      () => textOf(message.content),
    );
  },
]);
