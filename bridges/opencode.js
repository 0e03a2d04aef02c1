/** The bridge for OpenCode: translate the event, ask the shim, apply the answer. */

import { once } from "node:events";
import { isMainThread } from "node:worker_threads";
import { claim } from "./lib/copies.js";
import { PAUSED } from "./lib/daemon.js";
import { askNow, BRIEF_WAIT_MS, createHook, denial, refuses } from "./lib/hook.js";
import { isPaused, runShim, runShimNow, startDaemon } from "./lib/shim.js";
import { textOf } from "./lib/text.js";

/**
 * @import { Answer, HookEvent } from "./lib/hook.js"
 * @import { Host, HostEvent, Part, ToolOutput, ToolUse, UserMessage } from "./lib/opencode.js"
 * @import { BridgeOptions } from "./lib/options.js"
 *
 * @typedef {object} Job A prompt of the user's, until the next.
 * @property {UserMessage} message
 * @property {boolean} running
 * @property {boolean} [continued]
 * @property {Promise<unknown>} [unread] The sending of a send-back that no step has begun on yet.
 * @property {string} [summary] The id of the latest message that compacts the conversation, which is no finish.
 * @property {string} [error] What ended its latest step. The run has died if no other step follows.
 * @property {Set<string>} dialogs Those that are open, its subagents' too.
 * @property {{texts: string[], calls?: boolean}} step
 */

const WORDS = ["hook", "--client", "opencode"];
const DIALOG = /^(permission|question)\.(asked|replied|rejected)$/;
const TOAST_MS = 15_000;

/** @param {BridgeOptions} [options] */
export function createForemanOpenCode(options = {}) {
  return async (/** @type {Host} */ host) => {
    if (!claim(host.client)) return {};
    startDaemon(options);
    const bridge = new Bridge(host, options);
    return {
      "chat.message": bridge.prompt.bind(bridge),
      "tool.execute.before": bridge.beforeTool.bind(bridge),
      "tool.execute.after": bridge.afterTool.bind(bridge),
      "experimental.text.complete": bridge.said.bind(bridge),
      "shell.env": markShell,
      event: bridge.event.bind(bridge),
      dispose: bridge.dispose.bind(bridge),
    };
  };
}

export default createForemanOpenCode();

/** The sessions of one folder. */
class Bridge {
  #host;
  #options;
  #hook;
  /** @type {Map<string, string>} For each session, the one of the user's that it works for. */
  #roots = new Map();
  /** @type {Map<string, Job>} */
  #jobs = new Map();
  /** @type {Map<string, string>} The calls that we have let run, each with the advice that its result is to carry. */
  #calls = new Map();
  /** @type {Promise<unknown>} OpenCode does not wait while we report one of its events, so the next question does. */
  #reported = Promise.resolve();

  /**
   * @param {Host} host
   * @param {BridgeOptions} options
   */
  constructor(host, options) {
    this.#host = host;
    this.#options = options;
    this.#hook = createHook((body, signal) => runShim(options, WORDS, body, signal), options);
  }

  /**
   * What is synthetic, such as an attached file or our own send-back, is not the user speaking. Nor is a subagent's task.
   * @param {{sessionID: string}} input
   * @param {{message: UserMessage, parts: Part[]}} output
   */
  async prompt({ sessionID }, { message, parts }) {
    const own = parts.filter((part) => !part.synthetic);
    if (own.length === 0 || (await this.#rootOf(sessionID)) !== sessionID) return;
    const text = own.flatMap((part) => part.text ?? part.prompt ?? []).join("\n");
    const earlier = this.#jobs.get(sessionID);
    const answer = await this.#ask(sessionID, { type: "prompt", text, amends: Boolean(earlier?.running) });
    if (refuses(answer)) this.#tell(answer.shown || answer.reason, "error");
    if (refuses(answer) && !answer.failed) throw new Error(answer.shown || answer.reason);
    this.#jobs.set(sessionID, {
      message,
      running: true,
      dialogs: earlier?.dialogs ?? new Set(),
      step: earlier?.step ?? { texts: [] },
      summary: earlier?.summary,
    });
    if (answer.action !== "inject_context") return;
    const id = `${parts.at(-1)?.id}f`; // Parts are in the order of their ids.
    parts.push({ id, sessionID, messageID: message.id, type: "text", text: answer.reason, synthetic: true });
  }

  /**
   * @param {ToolUse} use
   * @param {{args: unknown}} output
   */
  async beforeTool({ tool, sessionID, callID }, { args }) {
    const answer = await this.#ask(sessionID, { type: "tool_call", tool, callID, input: args });
    if (answer.action === "halt") await this.#halt(sessionID, answer);
    if (refuses(answer)) throw new Error(denial(answer));
    this.#calls.set(`${sessionID} ${callID}`, answer.action === "inject_context" ? answer.reason : "");
  }

  /**
   * @param {ToolUse} use
   * @param {ToolOutput} [result] That of an MCP tool has `content` in place of `output`.
   */
  async afterTool({ tool, sessionID, callID, args }, result = {}) {
    const advice = this.#calls.get(`${sessionID} ${callID}`);
    this.#calls.delete(`${sessionID} ${callID}`);
    const { exit, truncated, answers } = result.metadata ?? {};
    const found = { output: result.output ?? textOf(result.content), metadata: { exit, truncated, answers } };
    const answer = await this.#ask(sessionID, { type: "tool_result", tool, callID, input: args, ...found });
    for (const text of [advice, answer.action !== "allow" && answer.reason]) {
      if (text && result.content) result.content.push({ type: "text", text });
      else if (text) result.output = `${result.output ?? ""}\n\n${text}`;
    }
    if (answer.action === "halt") await this.#halt(sessionID, answer);
  }

  /**
   * @param {{sessionID: string}} input
   * @param {{text: string}} output
   */
  async said({ sessionID }, { text }) {
    this.#jobs.get(sessionID)?.step.texts.push(text);
  }

  /**
   * OpenCode does not wait for this, so nothing may be awaited on the way to a finish.
   * @param {{event: HostEvent}} input
   */
  async event({ event: { type, properties } }) {
    const { part, info, sessionID = part?.sessionID ?? "" } = properties;
    const job = this.#jobs.get(sessionID);
    if (part?.state?.status === "error") this.#failed(part);
    if (DIALOG.test(type)) this.#dialog(sessionID, type, properties);
    if (!job) return;
    if (type === "session.error") job.error = errorText(properties.error);
    if (type === "session.idle") this.#idle(sessionID, job);
    if (type === "message.updated" && info?.summary === true) job.summary = info.id;
    if (part?.type === "step-start")
      Object.assign(job, { running: true, unread: undefined, error: undefined, step: { texts: [] } });
    if (part?.type === "tool" && part.state?.status === "pending") job.step.calls ||= !part.metadata?.providerExecuted;
    if (part?.type !== "step-finish") return;
    const { texts, calls } = job.step;
    job.step = { texts: [] };
    const goesOn = calls || ["tool-calls", "unknown", "error"].includes(part.reason ?? "");
    if (!goesOn && part.messageID !== job.summary) this.#finish(sessionID, job, texts.join("\n"));
  }

  /** What an ended session has left behind is the user's. */
  async dispose() {
    const signal = AbortSignal.timeout(BRIEF_WAIT_MS);
    await Promise.race([this.#reported, once(signal, "abort")]);
    await Promise.all([...this.#jobs.keys()].map((id) => this.#hook(this.#envelope(id, { type: "end" }), signal)));
  }

  /**
   * There is no hook for a finish. The run goes on if a newer message is there when OpenCode has put this step away.
   * @param {string} id
   * @param {Job} job
   * @param {string} text
   */
  #finish(id, job, text) {
    const envelope = { ...this.#envelope(id, { type: "finish", text }), continuation_active: job.continued };
    const answer = askNow((body, limit) => runShimNow(this.#options, WORDS, body, limit), this.#options, envelope);
    if (answer.action === "block" && !answer.failed && !job.continued) {
      Object.assign(job, { continued: true, unread: this.#send(id, job, answer.reason, true) });
      this.#tell(answer.reason, "warning");
    } else if (refuses(answer)) this.#tell(answer.shown || answer.reason, "error");
    else if (isPaused(this.#options)) this.#tell(`foreman: ${PAUSED}.`, "warning");
    if (answer.notice) this.#tell(answer.notice, "info");
  }

  /**
   * If the run has ended before our message was there, it is started again. `opencode run` does not stay for that.
   * @param {string} id
   * @param {Job} job
   */
  #idle(id, job) {
    job.unread?.then(() => this.#send(id, job, "Answer the objection above.", false));
    if (job.error) this.#reported = this.#ask(id, { type: "error", text: job.error });
    else if (job.dialogs.size > 0) this.#reported = this.#ask(id, { type: "answered" }); // An abort closes them.
    Object.assign(job, { running: false, unread: undefined, error: undefined, dialogs: new Set() });
  }

  /**
   * The session waits from when its first dialog opens until its last one closes.
   * @param {string} id
   * @param {string} type
   * @param {HostEvent["properties"]} dialog
   */
  #dialog(id, type, dialog) {
    const open = this.#jobs.get(this.#roots.get(id) ?? id)?.dialogs;
    if (!open) return;
    if (type.endsWith(".asked")) {
      const text = dialog.questions?.[0]?.question ?? `Allow ${dialog.permission}: ${dialog.patterns?.join(", ")}`;
      if (open.add(dialog.id ?? "").size === 1) this.#reported = this.#ask(id, { type: "waiting", text });
    } else if (open.delete(dialog.requestID ?? "") && open.size === 0) {
      this.#reported = this.#ask(id, { type: "answered" });
    }
  }

  /**
   * With the user's own choices: a message without them would go to the default agent, which may be allowed more.
   * @param {string} id
   * @param {Job} job
   * @param {string} text
   * @param {boolean} noReply
   */
  #send(id, { message: { agent, model, system, format } }, text, noReply) {
    const parts = [{ type: "text", text, synthetic: true }];
    const body = { agent, model, variant: model?.variant, system, format, noReply, parts };
    return this.#host.client.session.prompt({ path: { id }, body }).catch(() => {});
  }

  /** @param {Part} part */
  #failed({ sessionID, tool, callID, state }) {
    if (!this.#calls.delete(`${sessionID} ${callID}`)) return;
    const event = { type: "tool_result", tool, callID, input: state?.input, error: state?.error ?? "" };
    this.#reported = this.#ask(sessionID, event);
  }

  /**
   * @param {string} id
   * @param {Answer} answer
   */
  async #halt(id, answer) {
    this.#tell(answer.shown || answer.reason, "error");
    // The abort waits for the call that we are in.
    this.#host.client.session.abort({ path: { id: await this.#rootOf(id) } }).catch(() => {});
  }

  /**
   * @param {string} id
   * @param {HookEvent} event
   */
  async #ask(id, event) {
    await this.#reported;
    const root = await this.#rootOf(id);
    const answer = await this.#hook(this.#envelope(root, root === id ? event : { ...event, subagent: id }));
    if (answer.notice) this.#tell(answer.notice, "warning");
    return answer;
  }

  /**
   * @param {string} id
   * @param {HookEvent} event
   */
  #envelope(id, event) {
    return { session_id: id, cwd: this.#host.directory, event };
  }

  /**
   * @param {string} id
   * @returns {Promise<string>}
   */
  async #rootOf(id) {
    if (!this.#roots.has(id)) {
      const session = await this.#host.client.session.get({ path: { id } }).catch(() => undefined);
      this.#roots.set(id, session?.data?.parentID ? await this.#rootOf(session.data.parentID) : id);
    }
    return this.#roots.get(id) ?? id;
  }

  /**
   * Behind OpenCode's screen we run in a worker. Anywhere else, stderr is free.
   * @param {string} message
   * @param {"info" | "warning" | "error"} variant
   */
  #tell(message, variant) {
    this.#host.client.tui.showToast({ body: { message, variant, duration: TOAST_MS } }).catch(() => {});
    if (isMainThread) process.stderr.write(`${message}\n`);
  }
}

/**
 * None for an abort, which is the user's doing or ours.
 * @param {HostEvent["properties"]["error"]} error
 */
function errorText(error) {
  return error?.name === "MessageAbortedError" ? undefined : (error?.data?.message ?? error?.name);
}

/**
 * So that an agent which is started from this agent's shell is not taken for the user.
 * @param {{sessionID?: string}} input
 * @param {{env: Record<string, string>}} output
 */
async function markShell({ sessionID }, { env }) {
  if (sessionID) env.FOREMAN_OPENCODE_SESSION = sessionID;
}
