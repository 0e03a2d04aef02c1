/** The `jack` tool: jobs that answer in a schema. */

import { plain } from "../lib/text.js";
import { LEVELS, object, string, toolResult } from "./client.js";

/**
 * @import * as Pi from "@earendil-works/pi-coding-agent"
 * @import { Crew, Json, Offer, Tool } from "./client.js"
 * @import { Inbox } from "./inbox.js"
 * @typedef {{agent_id: string, withheld_tools: string[], debug?: import("@earendil-works/pi-ai").JsonObject}} Started
 * @typedef {{agent_id: string, status: string, queued: boolean, activity: string[], success?: boolean, text?: string}} Job
 * @typedef {{done: boolean, revision: number, results: Job[]}} Progress
 * @typedef {{agents: {name: string, description: string}[], problems: string[]}} Catalog
 */

const JOB = {
  task: string("What to do. The child sees nothing else of this conversation."),
  agent: string("A named agent. Default: worker."),
  schema: {
    anyOf: [{ type: "string" }, { type: "object" }],
    description:
      "The JSON Schema of the answer, with an object at its root: an object, inline JSON or the path of a .json file. " +
      "Default: the agent's, else {success, result}.",
  },
  model: string("As provider/id. Default: the agent's, else yours."),
  thinking: string("Default: the agent's, else yours.", LEVELS),
  system_prompt: string("Only when no agent is named."),
  tools: {
    anyOf: [{ type: "array", items: { type: "string" } }, { type: "string" }],
    description: "Only when no agent is named. A child gets none that you lack.",
  },
  debug_mode: { type: "boolean", description: "Also report how the child was set up." },
};
const PARAMETERS = object({
  ...JOB,
  tasks: { type: "array", items: object(JOB, ["task"]), description: "Instead of `task`. An item overrides the rest." },
  run_mode: string("How `tasks` run. Default: sequential.", ["sequential", "parallel"]),
});
const RESULT = object(
  {
    success: { type: "boolean" },
    data: { description: "The validated answer, or null." },
    error: { type: "string" },
    agent: { type: "string" },
    task: { type: "string" },
    attempts: { type: "number" },
    usage: { type: "object" },
    ranWith: { type: "object" },
    receipt: { type: "object" },
  },
  ["success", "data", "agent", "task", "attempts"],
);
const PURPOSE = "Hand a task, or a batch of tasks, to supervised child agents, and wait for their validated answers.";

/**
 * @param {Pi.ExtensionAPI} pi
 * @param {Crew} crew
 * @param {Inbox} inbox
 * @param {Offer} offer
 */
export function offerJack(pi, crew, inbox, offer) {
  /** @type {Tool} */
  const tool = {
    name: "jack",
    label: "Jack",
    description: PURPOSE,
    promptSnippet: "Delegate self-contained tasks, and get structured answers",
    parameters: PARAMETERS,
    outputSchema: object({ results: { type: "array", items: RESULT } }, ["results"]),
    execute: (_, args, signal, onUpdate, ctx) => {
      inbox.expect();
      return runBatch(crew, ctx, args, signal, onUpdate);
    },
  };
  offer(tool);
  pi.on("session_start", async (_, ctx) => {
    if (!pi.getActiveTools().includes(tool.name)) return;
    /** @type {Promise<Catalog>} */
    const reading = crew.ask(ctx, "GET", "/jobs/catalog", { query: { cwd: ctx.cwd } });
    const catalog = await reading.catch(() => undefined); // The list is then left out, and a call says why.
    if (!catalog) return;
    const agents = catalog.agents.map(({ name, description }) => `- ${name}: ${description}`);
    offer({ ...tool, description: [PURPOSE, "Named agents:", ...agents].join("\n") });
    for (const problem of catalog.problems) crew.screen.tell(ctx, plain(`Broken agent file: ${problem}`), "warning");
  });
}

/**
 * @param {Crew} crew
 * @param {Pi.ExtensionContext} ctx
 * @param {Json} args
 * @param {AbortSignal | undefined} signal
 * @param {Pi.AgentToolUpdateCallback<unknown> | undefined} onUpdate
 */
async function runBatch(crew, ctx, args, signal, onUpdate) {
  /** @type {{jobs: Started[], notes: string[]}} Not under `signal`: jobs whose ids never came could not be cancelled. */
  const { jobs, notes } = await crew.ask(ctx, "POST", "/jobs", { body: { ...args, parent: crew.parent(ctx) } });
  const ids = jobs.map((job) => job.agent_id);
  // The last first, or the next in a sequence would start. The wait below then ends with what has been done.
  const cancel = () => Promise.allSettled(ids.toReversed().map((id) => crew.ask(ctx, "POST", `/${id}/cancel`)));
  if (signal?.aborted) await cancel();
  signal?.addEventListener("abort", cancel);
  try {
    for (let revision = -1; ; ) {
      /** @type {Progress} */
      const progress = await crew.wait(ctx, "/jobs/progress", { agent_ids: ids, revision });
      const results = progress.results.map(({ text, ...job }, index) => ({ ...jobs[index], ...job }));
      // One task's result is also at the top.
      const details = {
        ...(Array.isArray(args.tasks) && args.tasks.length ? {} : results[0]),
        run_mode: args.run_mode ?? "sequential",
        results,
        notes,
      };
      if (progress.done) {
        const told = progress.results.map((job) => job.text);
        const setups = jobs.filter((job) => job.debug).map((job) => `Set-up: ${JSON.stringify(job)}`);
        return {
          ...toolResult([...told, ...setups, ...notes].join("\n\n"), details),
          structuredContent: { results: results.map((job) => ({ data: null, ...job })) }, // For a script in code mode.
          isError: results.some((job) => !job.success),
        };
      }
      onUpdate?.(toolResult(results.map(progressLine).join("\n"), details));
      revision = progress.revision;
    }
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}

/** @param {Job} job */
function progressLine({ agent_id, status, queued, activity }) {
  return `${agent_id}: ${queued ? "queued" : status} ${activity.at(-1) ?? ""}`;
}
