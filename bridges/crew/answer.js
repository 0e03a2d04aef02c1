/** `pi --json-schema`: the run ends with an answer that fits the schema, or with a reason why there is none. */

import { readFileSync } from "node:fs";
import { Writable } from "node:stream";
import { Paused } from "../lib/daemon.js";
import { causeOf, plain, textOf } from "../lib/text.js";
import { object, string, toolResult } from "./client.js";
import { FAIL, RESULT } from "./names.js";
import { crewSocket } from "./socket.js";

/**
 * @import * as Pi from "@earendil-works/pi-coding-agent"
 * @import { Crew, Json, Offer } from "./client.js"
 * @typedef {{judged: boolean, action?: string, reason?: string}} Judgement
 */

const FLAG = "json-schema";
const FORMAT_RETRIES = 2;
const JUDGING_MS = 600_000; // The supervisor may run evidence commands.
const DEMAND = `End this run by calling ${RESULT} with your answer, or ${FAIL} if the task cannot be done. Plain text is not an answer.`;

/**
 * @param {Pi.ExtensionAPI} pi
 * @param {Crew} crew
 * @param {Offer} offer
 */
export function offerAnswerTools(pi, crew, offer) {
  pi.registerFlag(FLAG, {
    type: "string",
    description: "End with an answer in this JSON Schema: a file, or inline JSON",
  });
  pi.on("session_start", async (_, ctx) => {
    const source = pi.getFlag(FLAG);
    if (typeof source !== "string") return;
    try {
      new Answering(pi, crew).begin(await readSchema(crew, ctx, source), offer);
    } catch (error) {
      // Pi would only report an exception, and run without the schema.
      pi.on("input", (_, ctx) => {
        crew.screen.tell(ctx, `--${FLAG}: ${causeOf(error)}`, "error");
        return { action: "handled" };
      });
    }
  });
}

/**
 * The schema of the daemon's own child is checked already. In a pause no daemon checks it, and Pi alone holds to it.
 * @param {Crew} crew
 * @param {Pi.ExtensionContext} ctx
 * @param {string} source
 * @returns {Promise<Json>}
 */
async function readSchema(crew, ctx, source) {
  try {
    if (!crewSocket()) return await crew.ask(ctx, "POST", "/jobs/schema", { body: { source, cwd: ctx.cwd } });
  } catch (error) {
    if (!(error instanceof Paused)) throw error;
  }
  return JSON.parse((source.trim().startsWith("{") ? source : readFileSync(source, "utf8")).trim());
}

class Answering {
  #pi;
  #crew;
  #malformed = 0;
  /** @type {Map<string, Judgement>} By the id of the call. A call that is not here was rejected for its form. */
  #heard = new Map();
  #over = false;
  #accepted = false;

  /**
   * @param {Pi.ExtensionAPI} pi
   * @param {Crew} crew
   */
  constructor(pi, crew) {
    this.#pi = pi;
    this.#crew = crew;
  }

  /**
   * @param {Json} schema
   * @param {Offer} offer
   */
  begin(schema, offer) {
    const pi = this.#pi;
    offer({
      name: RESULT,
      label: "Answer",
      description: "Give your final answer. It ends the run, so call it last, when the work is done and checked.",
      promptSnippet: "Give your final answer",
      promptGuidelines: [DEMAND],
      parameters: schema,
      constrainedSampling: { type: "json_schema", strict: "prefer" },
      executionMode: "sequential",
      execute: (id, data, signal, _, ctx) => this.#submit(ctx, id, { data }, data, signal),
    });
    offer({
      name: FAIL,
      label: "Give up",
      description:
        "Say that the task cannot be done, and why. It ends the run. Prefer it to an answer that is not true.",
      parameters: object({ reason: string("What stood in the way, and what state the work is in.") }, ["reason"]),
      executionMode: "sequential",
      execute: (id, { reason }, signal, _, ctx) => this.#submit(ctx, id, { reason }, { reason }, signal),
    });
    pi.setActiveTools([...new Set([...pi.getActiveTools(), RESULT, FAIL])]);
    pi.on("tool_execution_end", (event, ctx) => this.#afterTool(event, ctx));
    pi.on("turn_start", (_, ctx) => (this.#over ? ctx.abort() : undefined));
    pi.on("message_end", (event) => this.#endQuietly(event));
    pi.on("agent_before_settle", (event, ctx) => this.#remind(event, ctx));
    pi.on("agent_settled", () => {
      [this.#malformed, this.#over, this.#accepted] = [0, false, false];
      this.#heard.clear();
    });
  }

  /**
   * @param {Pi.ExtensionContext} ctx
   * @param {string} id
   * @param {Json} answer
   * @param {Json} details
   * @param {AbortSignal} [signal]
   */
  async #submit(ctx, id, answer, details, signal) {
    const body = { session_id: ctx.sessionManager.getSessionId(), ...answer };
    /** @type {Judgement} */
    let judgement = { judged: false };
    try {
      judgement = await this.#crew.ask(ctx, "POST", "/jobs/answer", { body, signal, timeoutMs: JUDGING_MS });
    } catch (error) {
      if (!(error instanceof Paused)) throw error;
    }
    this.#heard.set(id, judgement);
    if (judgement.action === "block" || judgement.action === "halt") throw new Error(judgement.reason);
    return { ...toolResult("Accepted.", details), terminate: true };
  }

  /**
   * @param {Pi.ToolExecutionEndEvent} event
   * @param {Pi.ExtensionContext} ctx
   */
  #afterTool({ toolName, toolCallId, result, isError }, ctx) {
    if ((toolName !== RESULT && toolName !== FAIL) || this.#over || ctx.signal?.aborted) return;
    const judgement = this.#heard.get(toolCallId);
    if (!judgement) {
      if (!this.#mayRetry(ctx, textOf(result.content))) ctx.abort();
    } else if (!isError || judgement.action === "halt") {
      [this.#over, this.#accepted] = [true, !isError];
      if (isError) this.#crew.screen.tell(ctx, plain(judgement.reason ?? "Halted."), "error");
      else if (ctx.mode === "print") print(JSON.stringify(result.details));
      // Without the abort, the bridge would report a second finish, with no words in it.
      if (judgement.judged) ctx.abort();
    }
  }

  /**
   * An answer that came in a batch with other calls can end the run only by an abort, which Pi reports as a failure.
   * @param {Pi.MessageEndEvent} event
   * @returns {Pi.MessageEndEventResult | undefined}
   */
  #endQuietly({ message }) {
    if (!this.#accepted || message.role !== "assistant") return undefined;
    return { message: { ...message, stopReason: "stop", errorMessage: undefined } };
  }

  /**
   * @param {Pi.AgentBeforeSettleEvent} event
   * @param {Pi.ExtensionContext} ctx
   * @returns {Pi.AgentBeforeSettleEventResult | undefined}
   */
  #remind({ outcome, entries, continue: goingOn }, ctx) {
    if (outcome !== "completed" || goingOn || this.#over) return undefined;
    if (!this.#mayRetry(ctx, `it did not call ${RESULT}`)) return undefined;
    const reminder = { customType: "jack-reminder", content: DEMAND, display: false };
    return { entries: [...entries, { type: "custom_message", ...reminder }], continue: true };
  }

  /**
   * The entry is how the daemon, which stops its own children, learns of a rejection that never reached it.
   * @param {Pi.ExtensionContext} ctx
   * @param {string} fault
   */
  #mayRetry(ctx, fault) {
    this.#pi.appendEntry("jack-malformed", { fault });
    this.#over = ++this.#malformed > FORMAT_RETRIES;
    const complaint = `No valid answer in ${this.#malformed} attempts. The last: ${causeOf(fault)}`;
    if (this.#over) this.#crew.screen.tell(ctx, complaint, "error");
    return !this.#over;
  }
}

/**
 * Under -p, Pi prints only a closing text, and sends what extensions give `process.stdout.write` to stderr.
 * @param {string} line
 */
function print(line) {
  Writable.prototype.write.call(process.stdout, `${line}\n`, "utf8");
}
