/** One question to the supervisor, whichever way it travels: the envelope, the time limit and the answer. */

import { TIMEOUT_MS, within } from "./deadline.js";
import { canPause, isPaused } from "./shim.js";
import { causeOf, objectIn, plain } from "./text.js";

/**
 * @typedef {import("./options.js").DaemonOptions} DaemonOptions
 * @typedef {{type: string} & Record<string, unknown>} HookEvent
 *
 * @typedef {object} Envelope
 * @property {string} session_id
 * @property {string} cwd
 * @property {string} [work_id]
 * @property {string} [event_id]
 * @property {boolean} [continuation_active]
 * @property {HookEvent} event
 *
 * @typedef {object} Answer
 * @property {(typeof ACTIONS)[number]} action
 * @property {string} reason For the agent.
 * @property {string} [shown] For the user, in place of the reason of a halt.
 * @property {string} [notice] For the user: something about the supervisor itself.
 * @property {string} [overrulable] The id of the decision, if the user can lift it.
 * @property {boolean} [failed] The supervisor gave no answer, and this refusal stands in for one.
 *
 * @typedef {(body: string, signal: AbortSignal) => Promise<string>} Transport
 * @typedef {(envelope: Envelope, signal?: AbortSignal) => Promise<Answer>} Hook Never rejects.
 */

export const BRIEF_WAIT_MS = 5000; // For an event whose answer decides nothing, such as a shutdown.
export const NO_TEXT = "(no text)"; // Stands for a prompt of images alone, which adds to the job under way.

const BODY_LIMIT = 16 * 2 ** 20;
const KEPT_AT_EACH_END = 2 ** 19;
const FINISH_TIMEOUT_MS = 600_000; // A finish may wait for evidence commands.
const FINISHES = ["agent_before_settle", "onYield"];
const RESULTS = ["tool_result", "afterTool"];
const ACTIONS = /** @type {const} */ (["allow", "inject_context", "block", "halt"]);

/**
 * @param {Transport} transport
 * @param {DaemonOptions} options
 * @returns {Hook}
 */
export function createHook(transport, options) {
  const { timeoutMs } = options;
  if (timeoutMs !== undefined && !(timeoutMs > 0)) throw new RangeError(`timeoutMs must be above 0, not ${timeoutMs}`);
  return async (envelope, signal) => {
    const limit = timeoutMs ?? (FINISHES.includes(envelope.event.type) ? FINISH_TIMEOUT_MS : TIMEOUT_MS);
    try {
      return readAnswer(await within(limit, signal, (either) => transport(encode(envelope), either)));
    } catch (error) {
      return unanswered(error, options);
    }
  };
}

/**
 * Asks about a finish without giving the host a moment to go on. Never throws.
 * @param {(body: string, timeoutMs: number) => string} transport
 * @param {DaemonOptions} options
 * @param {Envelope} envelope
 */
export function askNow(transport, options, envelope) {
  try {
    return readAnswer(transport(encode(envelope), options.timeoutMs ?? FINISH_TIMEOUT_MS));
  } catch (error) {
    return unanswered(error, options);
  }
}

/**
 * A pause is the way out also when the shim, which would say so, is what fails.
 * @param {unknown} error
 * @param {DaemonOptions} options
 */
function unanswered(error, options) {
  return !options.socketPath && isPaused(options) ? readAnswer("{}") : failure(error, options);
}

/**
 * @param {unknown} error
 * @param {DaemonOptions} options
 * @returns {Answer}
 */
export function failure(error, options) {
  const where = options.dataDir ? ` --data-dir ${JSON.stringify(options.dataDir)}` : "";
  const wayOut = !options.socketPath && canPause(options) ? `\`foremand pause${where}\`` : "remove the bridge";
  const advice = `Run \`foremand doctor\` to find the fault, or ${wayOut} to work unsupervised.`;
  return { action: "block", reason: `The foreman supervisor failed: ${causeOf(error)}. ${advice}`, failed: true };
}

/** @param {Answer} answer */
export function refuses({ action }) {
  return action === "block" || action === "halt";
}

/**
 * What the model reads in place of a refused call's result.
 * @param {Answer} answer
 */
export function denial({ reason, failed }) {
  return failed ? `This call was refused. Stop and tell the user: ${reason}` : reason;
}

/** @param {Envelope} envelope */
function encode(envelope) {
  const whole = JSON.stringify(envelope);
  if (Buffer.byteLength(whole) <= BODY_LIMIT || !RESULTS.includes(envelope.event.type)) return whole;
  return JSON.stringify({ ...envelope, event: slimmed(envelope.event) });
}

/**
 * A result without its images, its display details and the middle of very long output. The call stays whole.
 * @param {unknown} value
 * @param {string} [key]
 * @returns {unknown}
 */
function slimmed(value, key) {
  if (key === "input" || key === "call") return value;
  if (key === "details" || key === "data") return undefined;
  if (typeof value === "string" && value.length > 2 * KEPT_AT_EACH_END) {
    return `${value.slice(0, KEPT_AT_EACH_END)}\n[...]\n${value.slice(-KEPT_AT_EACH_END)}`;
  }
  if (Array.isArray(value)) return value.map((item) => slimmed(item));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, slimmed(item, name)]));
}

/**
 * @param {string} text
 * @returns {Answer}
 */
function readAnswer(text) {
  const invalid = () => new Error(`its answer is invalid: ${JSON.stringify(text.slice(0, 80))}`);
  const fields = objectIn(text);
  if (!fields) throw invalid();
  // Only `{}` is silence: an object of some other program's must not pass for consent.
  const action = Object.keys(fields).length === 0 ? "allow" : ACTIONS.find((known) => known === fields.action);
  const { system_message: notice = "", reason = notice, overrulable, decision_id: decision } = fields;
  if (!action || typeof reason !== "string" || typeof notice !== "string") throw invalid();
  return {
    // The protocol has no place for a notice alone, so it comes as advice that says the same.
    action: action === "inject_context" && notice && fields.reason === notice ? "allow" : action,
    reason: plain(reason) || `The foreman supervisor answered "${action}" and gave no reason.`,
    [action === "halt" ? "shown" : "notice"]: plain(notice).trim(),
    overrulable: overrulable && decision ? String(decision) : "",
  };
}
