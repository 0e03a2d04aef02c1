/** The six tools for long-lived children. Each is one call to the daemon. */

import { LEVELS, object, ownCommand, string, toolResult } from "./client.js";

/**
 * @import { Crew, Json, Offer } from "./client.js"
 * @import { Inbox } from "./inbox.js"
 */

const agent_id = { ...string("The agent's id."), minLength: 1 };
const recursive = { type: "boolean", description: "Also its descendants. Default: true." };
const SPAWN = {
  task: string("What to do."),
  agent_id: string("Up to 64 letters, digits, _ and -. By default one is chosen."),
  session_context: string("What it gets of this conversation. Default: omit.", ["omit", "inherit", "compact"]),
  project_context: string("Whether it gets AGENTS.md and skills. Default: inherit.", ["inherit", "omit"]),
  model: string("As provider/id. Default: yours."),
  thinking_level: string("Default: yours.", LEVELS),
  delegation: string("With fanout it may start children of its own. Default: none.", ["none", "fanout"]),
  tools: {
    anyOf: [{ type: "string" }, { type: "array", items: { type: "string" } }],
    description: '"none", "read", "modify" or a list of names. Default: yours. It gets none that you lack.',
  },
};

/**
 * @param {Crew} crew
 * @param {Inbox} inbox
 * @param {Offer} offer
 */
export function offerSubagents(crew, inbox, offer) {
  offer({
    name: "subagent",
    label: "Subagent",
    description:
      "Start a supervised child agent, and go on at once. Wait for it with subagent_wait; otherwise its result comes " +
      "to you as a message. It keeps its conversation, so you can give it more work with agent_message.",
    promptSnippet: "Start a long-lived child agent",
    parameters: object(SPAWN, ["task"]),
    async execute(_, args, _signal, _onUpdate, ctx) {
      const { sessionManager: session } = ctx;
      const omitted = (args.session_context ?? "omit") === "omit";
      const conversation = omitted ? [] : session.buildSessionProjection().messages;
      const body = { ...args, conversation, spawn_entry_id: session.getLeafId(), parent: crew.parent(ctx) };
      inbox.expect();
      /** @type {{agent: Json}} */
      const details = await crew.ask(ctx, "POST", "", { body });
      const { tools, withheld_tools } = details.agent;
      return toolResult(JSON.stringify({ ...details, agent: { tools, withheld_tools } }), details);
    },
  });
  offer({
    name: "agent_message",
    label: "Agent message",
    description: "Send a message to a child, a sibling or your parent. An idle agent starts a new turn with it.",
    parameters: object({ agent_id: string("Default: your parent."), message: string("What to say.") }, ["message"]),
    async execute(_, { agent_id, message, behavior }, signal, _onUpdate, ctx) {
      const body = { message, behavior, pi_command: ownCommand() };
      inbox.expect();
      const details = await crew.ask(ctx, "POST", route(agent_id || "parent", "/messages"), { body, signal });
      return { ...asJson(details), isError: details.disposition === "failed" };
    },
  });
  offer({
    name: "subagent_wait",
    label: "Wait for subagent",
    description: "Wait for a child's next message to you, or for the end of its turn. A timeout cancels nothing.",
    parameters: object(
      {
        agent_id,
        turn_id: string("Default: its latest turn."),
        timeout_ms: { type: "number", minimum: 0, description: "Default: no limit." },
      },
      ["agent_id"],
    ),
    async execute(_, { agent_id, turn_id, timeout_ms }, signal, _onUpdate, ctx) {
      const { text, ...details } = await crew.wait(ctx, route(agent_id, "/wait"), { turn_id, timeout_ms }, signal);
      return typeof text === "string" ? toolResult(text, details) : asJson(details);
    },
  });
  offer({
    name: "subagent_status",
    label: "Subagent status",
    description: "List your descendants, or show one in full.",
    parameters: object({ agent_id }),
    execute: async (_, { agent_id }, signal, _onUpdate, ctx) =>
      asJson(await crew.ask(ctx, "GET", "", { query: { agent_id }, signal })),
  });
  offer({
    name: "subagent_cancel",
    label: "Cancel subagent",
    description: "End a child's turn and its processes. The child stays, and a message starts another turn.",
    parameters: object({ agent_id, recursive }, ["agent_id"]),
    execute: async (_, { agent_id, recursive }, _signal, _onUpdate, ctx) =>
      asJson(await crew.ask(ctx, "POST", route(agent_id, "/cancel"), { query: { recursive } })),
  });
  offer({
    name: "subagent_delete",
    label: "Delete subagent",
    description: "Cancel a child and forget it. Its id can never be used again.",
    parameters: object({ agent_id, recursive }, ["agent_id"]),
    execute: async (_, { agent_id, recursive }, _signal, _onUpdate, ctx) =>
      asJson(await crew.ask(ctx, "DELETE", route(agent_id), { query: { recursive } })),
  });
}

/** @param {unknown} id */
function route(id, action = "") {
  // The daemon decodes a path before it routes it, so an escaped slash would still choose another route.
  if (!/^[\w.-]+$/.test(String(id))) throw new Error(`There is no agent ${JSON.stringify(id)}.`);
  return `/${id}${action}`;
}

/** @param {Json} details */
function asJson(details) {
  return toolResult(JSON.stringify(details), details);
}
