/** The bridge for Pi Durable: translate the hook, ask the daemon on its socket, apply the answer. */

import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { Conversation } from "./lib/conversation.js";
import { Daemon, PAUSED, Paused } from "./lib/daemon.js";
import { BRIEF_WAIT_MS, createHook, denial, failure, NO_TEXT, refuses } from "./lib/hook.js";
import { isPaused, startDaemon } from "./lib/shim.js";
import { plain, textOf } from "./lib/text.js";
import { DURABLE, tooOld } from "./lib/versions.js";

/**
 * @import { Context } from "@earendil-works/chord/context"
 * @import { Message } from "@earendil-works/pi-ai"
 * @import * as Durable from "@earendil-works/pi-durable"
 * @import { Answer, Envelope, HookEvent } from "./lib/hook.js"
 * @import { DurableOptions } from "./durable.js"
 */

const NO_JOB = "This submission has no text, only images, and there is no earlier job to continue. Say what to do.";

/** The supervisor's refusal of a run, as opposed to a fault on the way to it. Its `cause` is for the user. */
class Refusal extends Error {}

/** @type {typeof import("./durable.js").createForemanDurable} */
export function createForemanDurable(options) {
  for (const name of /** @type {const} */ (["sessionId", "cwd", "harness"])) {
    if (!String(options?.[name] ?? "").trim()) throw new TypeError(`createForemanDurable needs \`${name}\``);
  }
  const outdated = tooOld(DURABLE);
  if (outdated) throw new Error(outdated);
  const bridge = new Bridge(options);
  if (!options.socketPath) startDaemon(options);
  /** @type {Partial<Durable.GenerationHooks>} */
  const generation = {
    beforeRequest: ({ messages }, api, context) => bridge.orAbort(api, context, (at) => bridge.route(at, messages)),
    afterTools: (_assistant, _results, api, context) => bridge.orAbort(api, context, holdHalt),
    onYield: ({ content }, api, context) =>
      bridge.orAbort(api, context, (at) => bridge.finish(at, textOf(content), api, context)),
  };
  /** @type {Durable.ToolHooks} */
  const tool = {
    beforeTool: async (call, api, context) => bridge.beforeTool(await bridge.open(api, context), call),
    afterTool: async (call, result, api, context) => bridge.afterTool(await bridge.open(api, context), call, result),
  };
  return {
    name: "foreman",
    hooks: [
      { task: "pi.generation", handlers: generation },
      { task: "pi.tool", handlers: tool },
    ],
  };
}

class Bridge {
  #options;
  #daemon;
  #hook;
  #lastNotice = "";

  /** @param {DurableOptions} options */
  constructor(options) {
    this.#daemon = new Daemon(options);
    this.#options = options;
    this.#hook = createHook(async (body, signal) => {
      try {
        if (!options.socketPath && isPaused(options)) throw new Paused();
        return await this.#daemon.send("POST", "/v1/hooks/pi-durable", body, signal);
      } catch (error) {
        if (!(error instanceof Paused)) throw error;
        this.#notify(error.message);
        return "{}";
      }
    }, options);
  }

  /**
   * @param {Durable.HookApi} api
   * @param {Context} context
   */
  async open(api, context) {
    const { harness } = this.#options;
    const opened = await (typeof harness === "function" ? harness() : harness);
    if (!opened) throw new TypeError("the `harness` given to createForemanDurable returned nothing");
    return new Conversation(opened, api, context);
  }

  /**
   * Runs a generation hook. Durable would report its exception and go on unsupervised, so that ends the run.
   * @template T
   * @param {Durable.HookApi} api
   * @param {Context} context
   * @param {(at: Conversation) => Promise<T>} hook
   */
  async orAbort(api, context, hook) {
    const at = await this.open(api, context);
    try {
      return await hook(at);
    } catch (error) {
      at.signal?.throwIfAborted(); // A harness that is closing must leave the run to be resumed.
      const reason = error instanceof Refusal ? error.message : failure(error, this.#options).reason;
      console.error(`foreman: ${(error instanceof Refusal && error.cause) || reason}`);
      return at.abort(reason);
    }
  }

  /**
   * Before every request. The daemon routes a submission once, and after that repeats its answer.
   * @param {Conversation} at
   * @param {readonly Message[]} messages
   */
  async route(at, messages) {
    const [{ inputs, owned }, notes] = await Promise.all([at.view(), at.notes()]);
    const input = inputs.at(-1) ?? 0;
    if (input === notes.input) await holdHalt(at);
    const submitted = (await Promise.all(inputs.map((id) => at.submitted(id)))).filter((each) => each !== undefined);
    const hasJob = notes.hasJob || submitted.some(({ text }) => text.trim());
    if (submitted.length > 0 && !hasJob) throw new Refusal(NO_JOB);

    const shown = [...messages];
    for (const [index, { id, text, timestamp, byAgent }] of submitted.entries()) {
      const worded = text.trim() ? { prompt: text, amends: index > 0 } : { prompt: NO_TEXT, amends: true };
      const event = { type: "beforeRequest", ...worded, source: owned || byAgent ? "extension" : undefined };
      const answer = await this.#ask(at, event, { work_id: id });
      if (refuses(answer)) throw new Refusal(answer.reason);
      if (answer.action !== "inject_context") continue;
      // Beside its prompt, where it is the same in every request and spoils no cache.
      const prompt = shown.findLastIndex((message) => message.role === "user" && message.timestamp === timestamp);
      shown.splice(prompt + 1 || shown.length, 0, { role: "user", content: answer.reason, timestamp });
    }
    if (input !== notes.input) {
      await at.note({ input, work: submitted.at(-1)?.id ?? notes.work, halt: "", sentBack: 0, hasJob });
    }
    if (notes.unread) {
      const last = messages.findLast(({ role }) => role === "user");
      if (last?.content !== notes.unread) shown.push({ role: "user", content: notes.unread, timestamp: Date.now() });
      await at.note({ unread: "" });
    }
    return shown.length > messages.length ? { messages: shown } : undefined;
  }

  /**
   * @param {Conversation} at
   * @param {Durable.ToolHookCall} call
   */
  async beforeTool(at, call) {
    const answer = await this.#ask(at, { type: "beforeTool", call });
    if (answer.action === "halt") await at.note({ halt: answer.reason, haltShown: answer.shown ?? "" });
    // Durable has no way to advise before a call, so a warning blocks it too.
    if (answer.action !== "allow") return { block: denial(answer) };
    const { halt } = await at.notes(); // From another call of this batch.
    return halt ? { block: halt } : undefined;
  }

  /**
   * A halt is only noted here: an abort from a tool hook would wait for itself.
   * @param {Conversation} at
   * @param {Durable.ToolHookCall} call
   * @param {Durable.ToolExecutionResult} result
   * @returns {Promise<Durable.ToolExecutionResult | undefined>}
   */
  async afterTool(at, call, result) {
    const event = { type: "afterTool", call, result };
    if (result.diagnostics?.some(({ code }) => code === "blocked" || code === "aborted" || code === "abandoned")) {
      // Its end is settled, and an abort waits for this hook. The daemon only needs to hear that the call is over.
      await this.#ask(at, event, {}, AbortSignal.timeout(BRIEF_WAIT_MS));
      return undefined;
    }
    const answer = await this.#ask(at, event);
    if (answer.action === "allow") return undefined;
    if (refuses(answer)) await at.note({ halt: answer.reason, haltShown: answer.shown ?? "" });
    const marked = refuses(answer) ? { ...result, isError: true } : result;
    if (!call.parent) return { ...marked, output: [...(result.output ?? []), { type: "text", text: answer.reason }] };
    await at.note({ unread: answer.reason }); // A nested call's result goes to a script, not to the model.
    return marked;
  }

  /**
   * @param {Conversation} at
   * @param {string} said
   * @param {Durable.HookApi} api
   * @param {Context} context
   */
  async finish(at, said, api, context) {
    const { sentBack, work } = await at.notes();
    const continued = sentBack !== 0 && sentBack !== api.taskId;
    /** @param {string} message */
    const judge = async (message) => {
      const id = `yield:${api.taskId}:${createHash("sha256").update(`${work}\n${message}`).digest("hex")}`;
      /** @type {Answer | undefined} */
      const known = await api.memo(id, context);
      if (known) return known;
      const event = { type: "onYield", last_assistant_message: message };
      const answer = await this.#ask(at, event, { event_id: id, continuation_active: continued });
      return answer.failed ? answer : api.memo(id, answer, context);
    };
    // After a crash in here the model is asked again, and may answer otherwise. The objection to its first answer
    // still stands, from the memo or else from the daemon's replay record, so the one continuation is not lost.
    const first = await api.memo("foreman.answer", said, context);
    let answer = await judge(first);
    if (!refuses(answer) && first !== said) answer = await judge(said);

    if (answer.action === "inject_context") console.error(`foreman: ${answer.reason}`);
    if (answer.action !== "block") await this.#showReceipt(at);
    if (!refuses(answer)) return undefined;
    if (answer.failed) throw new Refusal(answer.reason);
    // A queued submission makes Durable drop a continuation in silence, so the next request checks that it arrived.
    await at.note({ unread: answer.reason, sentBack: sentBack || api.taskId });
    if (answer.action === "halt" || continued) throw new Refusal(answer.reason, { cause: answer.shown });
    return /** @type {const} */ ({ kind: "continue", continue: answer.reason });
  }

  /**
   * @param {Conversation} at
   * @param {HookEvent} event
   * @param {Partial<Envelope>} [identity]
   */
  async #ask(at, event, identity, signal = at.signal) {
    const [{ cwd = this.#options.cwd }, { work }] = await Promise.all([at.view(), at.notes()]);
    const session = { session_id: this.#sessionId(at), cwd: resolve(cwd) };
    const answer = await this.#hook({ ...session, work_id: work || undefined, ...identity, event }, signal);
    at.signal?.throwIfAborted();
    if (answer.notice) this.#notify(answer.notice);
    return answer;
  }

  /** @param {Conversation} at */
  #sessionId(at) {
    return JSON.stringify([this.#options.sessionId, at.id]);
  }

  /**
   * The run ends as it was judged, whether or not its receipt can be had.
   * @param {Conversation} at
   */
  async #showReceipt(at) {
    if (!this.#options.socketPath && isPaused(this.#options)) return;
    const route = `/v1/sessions/${encodeURIComponent(this.#sessionId(at))}?client=pi-durable`;
    const limits = { signal: at.signal, timeoutMs: BRIEF_WAIT_MS };
    const { cwd = this.#options.cwd } = await at.view();
    if (await this.#daemon.isPausedIn(resolve(cwd), limits)) return this.#notify(PAUSED);
    const session = await this.#daemon.ask("GET", route, undefined, limits).catch(() => ({}));
    const { receipt_text: text } = /** @type {{receipt_text?: string}} */ (session);
    if (text) console.error(plain(text));
  }

  /** @param {string} notice */
  #notify(notice) {
    if (notice !== this.#lastNotice) console.error(`foreman: ${notice}`);
    this.#lastNotice = notice;
  }
}

/**
 * @param {Conversation} at
 * @returns {Promise<undefined>}
 */
async function holdHalt(at) {
  const { halt, haltShown } = await at.notes();
  if (halt) throw new Refusal(halt, { cause: haltShown });
}
