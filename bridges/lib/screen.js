/** What Pi's user sees of the supervisor: messages, the status line, the receipt and the dialog. */

import { crewSocket } from "../crew/socket.js";
import { Daemon, Fault, PAUSED } from "./daemon.js";
import { isPaused } from "./shim.js";
import { causeOf, oneLine, plain } from "./text.js";

/**
 * @typedef {import("@earendil-works/pi-coding-agent").ExtensionContext} Context
 * @typedef {{tests?: string, phase?: string, receipt_text?: string}} Session
 * @typedef {"session" | "all"} Scope `all` also asks whether the supervisor is only observing.
 */

const CALL_LIMIT = 1000;
const LOOK_MS = 5000;
const DIALOG_MS = 60_000; // With nobody at the keyboard, the block stands and the agent goes on.

export class Screen {
  #daemon;
  #options;
  /** @type {string | undefined} */
  #mode;
  #looks = 0;
  #closed = new AbortController();

  /** @param {import("./options.js").BridgeOptions} options */
  constructor(options) {
    this.#options = options;
    this.#daemon = new Daemon(options);
  }

  /**
   * @param {Context} ctx
   * @param {string} text
   * @param {"warning" | "error"} level An error is work that did not go through: headless, Pi then exits 1.
   */
  tell(ctx, text, level) {
    if (ctx.hasUI) return ctx.ui.notify(`foreman: ${text}`, level);
    process.stderr.write(`foreman: ${text}\n`);
    if (level === "error") process.exitCode = 1;
  }

  /**
   * Headless there is no status line to show a pause.
   * @param {Context} ctx
   */
  async open(ctx) {
    if (!ctx.hasUI && (await this.#isPaused(ctx))) this.tell(ctx, PAUSED, "warning");
  }

  /**
   * Whether the user lifted the block.
   * @param {Context} ctx
   * @param {import("@earendil-works/pi-coding-agent").ToolCallEvent} call
   * @param {import("./hook.js").Answer} answer
   */
  async overrule(ctx, call, { overrulable, reason }) {
    // In a child of the crew, or in a Pi that an agent's shell started, whoever answers is not the user.
    if (!overrulable || !ctx.hasUI || process.env.FOREMAN_PARENT_SESSION || process.env.PI_SESSION_ID) return false;
    if (!(await agrees(ctx, `${describe(call)}\n\n${reason}`))) return false;
    const { signal } = ctx;
    try {
      await this.#daemon.ask("POST", `/v1/decisions/${encodeURIComponent(overrulable)}/allow`, undefined, { signal });
    } catch (error) {
      this.tell(ctx, `the block could not be lifted: ${causeOf(error)}`, "warning");
      return false;
    }
    return true;
  }

  /**
   * Brings the status line up to date, while the agent goes on.
   * @param {Context} ctx
   * @param {Scope} scope
   */
  refresh(ctx, scope) {
    this.#showStatus(ctx, scope).catch(() => {}); // Any use of `ctx` throws once its session is over.
  }

  /**
   * A finish may wait for the project's checks. The next look replaces this line.
   * @param {Context} ctx
   */
  checking(ctx) {
    if (!ctx.hasUI || crewSocket()) return;
    this.#looks++;
    ctx.ui.setStatus("foreman", "foreman: checking the work");
  }

  /**
   * The end of a run. Only one whose finish was judged has a receipt of its own.
   * @param {Context} ctx
   * @param {boolean} [judged]
   */
  async conclude(ctx, judged) {
    if (crewSocket() || !(ctx.hasUI || judged)) return; // A child's receipt goes to its parent.
    const session = ctx.hasUI ? await this.#showStatus(ctx, "all") : (await this.#look(ctx, "session")).session;
    const text = judged && plain(session?.receipt_text ?? "");
    if (text && ctx.hasUI) ctx.ui.notify(text, "info");
    else if (text) process.stderr.write(`${text}\n`);
  }

  close() {
    this.#closed.abort();
  }

  /**
   * @param {Context} ctx
   * @param {Scope} scope
   */
  async #showStatus(ctx, scope) {
    if (!ctx.hasUI || crewSocket()) return undefined; // Nobody sees a child's status line.
    const look = ++this.#looks;
    const { line, session } = await this.#look(ctx, scope);
    if (this.#closed.signal.aborted) return undefined;
    if (look === this.#looks) ctx.ui.setStatus("foreman", oneLine(`foreman: ${line}`));
    return session;
  }

  /**
   * @param {Context} ctx
   * @param {Scope} scope
   * @returns {Promise<{line: string, session?: Session}>}
   */
  async #look(ctx, scope) {
    if (await this.#isPaused(ctx)) return { line: "paused (foremand resume)" };
    try {
      if (scope === "all") this.#mode = /** @type {{mode?: string}} */ (await this.#get("/v1/status")).mode;
      const route = `/v1/sessions/${encodeURIComponent(ctx.sessionManager.getSessionId())}?client=pi`;
      const session = /** @type {Session} */ (await this.#get(route));
      return { line: statusLine(this.#mode, session), session };
    } catch (error) {
      if (error instanceof Fault && error.status === 404) return { line: "not watching here" };
      return { line: "no answer (foremand doctor)" };
    }
  }

  /** @param {Context} ctx */
  async #isPaused({ cwd }) {
    return isPaused(this.#options) || this.#daemon.isPausedIn(cwd, { signal: this.#closed.signal, timeoutMs: LOOK_MS });
  }

  /** @param {string} route */
  #get(route) {
    return this.#daemon.ask("GET", route, undefined, { signal: this.#closed.signal, timeoutMs: LOOK_MS });
  }
}

/**
 * @param {Context} ctx
 * @param {string} details
 */
async function agrees({ ui, mode, signal }, details) {
  const question = "foreman blocked this call. Run it anyway?";
  const limits = { signal, timeout: DIALOG_MS };
  if (mode !== "tui") return ui.confirm(question, details, limits);
  // The terminal's `confirm` opens on Yes, where the Enter of somebody who was typing a message would land.
  return (
    (await ui.select(`${question}\n${details}`, ["No", "Yes"], { ...limits, blockedKind: "permission" })) === "Yes"
  );
}

/**
 * A yes covers the whole call, and the objection may quote only a part of it.
 * @param {{toolName: string, input: object}} call
 */
function describe({ toolName, input }) {
  const what = "command" in input ? input.command : "path" in input ? input.path : JSON.stringify(input);
  const text = plain(`${toolName}: ${what}`);
  const hidden = text.length - CALL_LIMIT;
  return hidden > 0 ? `${text.slice(0, CALL_LIMIT)} [and ${hidden} more characters]` : text;
}

/**
 * @param {string | undefined} mode
 * @param {Session} session
 */
function statusLine(mode, { phase, tests }) {
  const parts = [
    mode === "observe" ? "observe only" : "on",
    (phase === "sent-back" || phase === "halted") && phase,
    tests && `tests: ${tests}`,
  ];
  return parts.filter(Boolean).join(" · ");
}
