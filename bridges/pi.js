/** The bridge for the Pi coding agent: translate the event, ask the shim, apply the answer. */

import { randomUUID } from "node:crypto";
import { FAIL, RESULT } from "./crew/names.js";
import { crewSocket } from "./crew/socket.js";
import { claim } from "./lib/copies.js";
import { Daemon } from "./lib/daemon.js";
import { BRIEF_WAIT_MS, createHook, denial, NO_TEXT, refuses } from "./lib/hook.js";
import { Screen } from "./lib/screen.js";
import { runShim } from "./lib/shim.js";
import { textOf } from "./lib/text.js";
import { PI, tooOld } from "./lib/versions.js";

/**
 * @import * as Pi from "@earendil-works/pi-coding-agent"
 * @import { Answer, Hook, HookEvent } from "./lib/hook.js"
 * @typedef {Pick<Pi.InputEvent, "text" | "source" | "streamingBehavior">} Prompt
 */

/** @type {typeof import("./pi.js").createForemanPi} */
export function createForemanPi(options = {}) {
  // A child of the crew lives no longer than the daemon that started it, so it needs no shim.
  const socketPath = crewSocket();
  const daemon = socketPath && new Daemon({ ...options, socketPath });
  const hook = createHook(
    (body, signal) =>
      daemon
        ? daemon.send("POST", "/v1/hooks/pi", body, signal)
        : runShim(options, ["hook", "--client", "pi", "--details"], body, signal),
    options,
  );
  return (pi) => {
    /** @type {Bridge | undefined} */
    let bridge = new Bridge(pi, hook, new Screen(options));
    pi.on("session_start", (event, ctx) => {
      if (!claim(event)) bridge = undefined;
      bridge?.start(event, ctx);
    });
    pi.on("input", (event, ctx) => bridge?.input(event, ctx));
    pi.on("before_agent_start", (event, ctx) => bridge?.beforeRun(event, ctx));
    pi.on("turn_start", (_, ctx) => bridge?.beforeTurn(ctx));
    pi.on("turn_end", (event) => bridge?.afterTurn(event));
    pi.on("tool_call", (event, ctx) => bridge?.beforeTool(event, ctx));
    pi.on("tool_result", (event, ctx) => bridge?.afterTool(event, ctx));
    pi.on("ui_prompt_start", (event, ctx) => bridge?.dialog(event, ctx));
    pi.on("ui_prompt_end", (event, ctx) => bridge?.dialog(event, ctx));
    pi.on("agent_before_settle", (event, ctx) => bridge?.finish(event, ctx));
    pi.on("agent_settled", (_, ctx) => bridge?.settled(ctx));
    pi.on("session_shutdown", (event, ctx) => bridge?.shutdown(event, ctx));
  };
}

export default createForemanPi();

/** One session. Pi only reports a handler's exception and goes on, so a failure arrives here as a refusal. */
class Bridge {
  #pi;
  #hook;
  #screen;
  /** @type {Promise<unknown> | undefined} */
  #starting;
  /** @type {{id?: string, continued?: boolean}} */
  #work = {};
  /** @type {{prompt: Prompt, answer: Answer} | undefined} A prompt that has been accepted, until its run starts. */
  #accepted;
  /** @type {{halt?: string, judged?: boolean, error?: string}} */
  #run = {};
  /** @type {Promise<unknown>} Pi does not wait while we report a dialog, so the next report does. */
  #reported = Promise.resolve();
  #dialogReported = false;

  /**
   * @param {Pi.ExtensionAPI} pi
   * @param {Hook} hook
   * @param {Screen} screen
   */
  constructor(pi, hook, screen) {
    this.#pi = pi;
    this.#hook = hook;
    this.#screen = screen;
  }

  /**
   * Pi starts up while the daemon does. A failure here will show at the first prompt. The daemon that started a child
   * knows of its start and its end.
   * @param {Pi.SessionStartEvent} event
   * @param {Pi.ExtensionContext} ctx
   */
  start({ type, reason }, ctx) {
    if (crewSocket()) return;
    const outdated = tooOld(PI);
    if (outdated) this.#screen.tell(ctx, `${outdated} Until then some events may go unchecked.`, "warning");
    const opened = this.#screen.open(ctx);
    const started = this.#ask(ctx, { type, reason }, AbortSignal.timeout(BRIEF_WAIT_MS));
    this.#starting = Promise.allSettled([opened, started]).then(() => this.#screen.refresh(ctx, "all"));
  }

  /**
   * @param {Pi.InputEvent} event
   * @param {Pi.ExtensionContext} ctx
   * @returns {Promise<Pi.InputEventResult>}
   */
  async input({ text, source, streamingBehavior }, ctx) {
    const prompt = { text, source, streamingBehavior };
    const answer = await this.#route(ctx, prompt);
    if (refuses(answer)) {
      this.#screen.tell(ctx, `The prompt was not sent. ${answer.shown || answer.reason}`, "error");
      return { action: "handled" };
    }
    // A prompt that joins a run gets no `before_agent_start`.
    if (ctx.isIdle()) this.#accepted = { prompt, answer };
    else if (answer.action === "inject_context") this.#advise(answer.reason);
    return { action: "continue" };
  }

  /**
   * @param {Pi.BeforeAgentStartEvent} event
   * @param {Pi.ExtensionContext} ctx
   * @returns {Promise<Pi.BeforeAgentStartEventResult>}
   */
  async beforeRun(event, ctx) {
    const accepted = this.#accepted;
    this.#accepted = undefined;
    this.#run = {};
    const unheard = unheardPrompt(event, accepted?.prompt);
    const answer = unheard ? await this.#route(ctx, unheard) : accepted?.answer;
    if (answer && refuses(answer)) this.#halt(ctx, answer);
    const context = [answer, accepted?.answer].find((each) => each?.action === "inject_context");
    return context ? { message: message(context.reason) } : {};
  }

  /**
   * An abort before the run has begun stops nothing, so it is repeated here.
   * @param {Pi.ExtensionContext} ctx
   */
  beforeTurn(ctx) {
    if (this.#run.halt && !ctx.signal?.aborted) ctx.abort();
  }

  /** @param {Pi.TurnEndEvent} event */
  afterTurn({ message }) {
    this.#run.error = "errorMessage" in message ? message.errorMessage : undefined;
  }

  /**
   * @param {Pi.ToolCallEvent} event
   * @param {Pi.ExtensionContext} ctx
   * @returns {Promise<Pi.ToolCallEventResult | undefined>}
   */
  async beforeTool(event, ctx) {
    if (this.#run.halt) return { block: true, reason: this.#run.halt };
    if (isChildsAnswer(event)) return undefined;
    const { signal } = ctx;
    let answer = await this.#ask(ctx, { ...event }, signal);
    if (refuses(answer) && (await this.#screen.overrule(ctx, event, answer))) {
      answer = await this.#ask(ctx, { ...event }, signal);
    }
    if (signal?.aborted) return { block: true, reason: "The call was cancelled." };
    if (answer.action === "inject_context") this.#warn(ctx, answer);
    if (!refuses(answer)) return undefined;
    if (answer.action === "halt") {
      this.#advise(answer.reason); // The abort replaces the reason below with "Operation aborted".
      this.#halt(ctx, answer);
    } else if (answer.failed || !ctx.hasUI || crewSocket()) {
      // On a screen the call's result shows it. A child has none, and this becomes a line of its progress.
      this.#screen.tell(ctx, answer.reason, answer.failed ? "error" : "warning");
    }
    return { block: true, reason: denial(answer) };
  }

  /**
   * @param {Pi.ToolResultEvent} event
   * @param {Pi.ExtensionContext} ctx
   * @returns {Promise<Pi.ToolResultEventResult | undefined>}
   */
  async afterTool(event, ctx) {
    if (isChildsAnswer(event)) return undefined;
    const { signal } = ctx;
    // An interrupted call may have changed files, so it is still reported.
    const answer = await this.#ask(ctx, { ...event }, signal?.aborted ? AbortSignal.timeout(BRIEF_WAIT_MS) : signal);
    if (signal?.aborted) return undefined;
    this.#screen.refresh(ctx, "session");
    if (answer.action === "inject_context") this.#warn(ctx, answer);
    if (!refuses(answer)) return undefined;
    this.#halt(ctx, answer);
    // Pi drops `structuredContent` from a patched result unless it is given again.
    const { content, structuredContent } = event;
    return { content: [...content, { type: "text", text: answer.reason }], structuredContent };
  }

  /**
   * One that opens while no agent runs is the user's own doing.
   * @param {Pi.UIPromptStartEvent | Pi.UIPromptEndEvent} event
   * @param {Pi.ExtensionContext} ctx
   */
  dialog({ type, title }, ctx) {
    const opens = type === "ui_prompt_start";
    if (opens ? ctx.isIdle() : !this.#dialogReported) return;
    this.#dialogReported = opens;
    this.#report(ctx, { type, title });
  }

  /**
   * For an event whose answer decides nothing.
   * @param {Pi.ExtensionContext} ctx
   * @param {HookEvent} event
   */
  #report(ctx, event) {
    const send = () => this.#ask(ctx, event, AbortSignal.timeout(BRIEF_WAIT_MS));
    this.#reported = this.#reported.then(send).catch(() => {}); // Any use of `ctx` throws once its session is over.
  }

  /**
   * @param {Pi.AgentBeforeSettleEvent} event
   * @param {Pi.ExtensionContext} ctx
   * @returns {Promise<Pi.AgentBeforeSettleEventResult | undefined>}
   */
  async finish({ type, outcome, entries, context, continue: goingOn }, ctx) {
    // When another extension has asked for more, the real finish is still to come.
    if (goingOn || this.#run.halt) return undefined;
    if (outcome === "error") this.#report(ctx, { type, outcome, error: this.#run.error });
    await this.#reported;
    if (outcome !== "completed") return undefined;
    const work = this.#work;
    const said = textOf(context.llmMessages.findLast(({ role }) => role === "assistant")?.content);
    this.#screen.checking(ctx);
    const answer = await this.#ask(ctx, { type, outcome, last_assistant_message: said });
    this.#run.judged = !answer.failed;
    if (answer.action === "inject_context") this.#screen.tell(ctx, answer.reason, "warning");
    if (!refuses(answer)) return undefined;
    if (answer.action === "block" && !answer.failed && !work.continued) {
      work.continued = true;
      this.#run.judged = false;
      this.#screen.tell(ctx, answer.reason, "warning");
      this.#screen.refresh(ctx, "session");
      return { entries: [...entries, { type: "custom_message", ...message(answer.reason) }], continue: true };
    }
    this.#screen.tell(ctx, answer.shown || answer.reason, "error");
    // A message after the agent's answer would keep that answer off stdout, so the model reads it with the next prompt.
    this.#pi.sendMessage(message(answer.reason), { deliverAs: "nextTurn" });
    return { entries: [...entries, { type: "custom", customType: "foreman", data: { halted: answer.reason } }] };
  }

  /** @param {Pi.ExtensionContext} ctx */
  async settled(ctx) {
    await this.#screen.conclude(ctx, this.#run.judged);
  }

  /**
   * @param {Pi.SessionShutdownEvent} event
   * @param {Pi.ExtensionContext} ctx
   */
  async shutdown({ type, reason }, ctx) {
    this.#screen.close();
    // After a reload the same session goes on, and its changes must not become the user's.
    if (reason === "reload" || crewSocket()) return;
    await this.#ask(ctx, { type, reason }, AbortSignal.timeout(BRIEF_WAIT_MS));
  }

  /**
   * @param {Pi.ExtensionContext} ctx
   * @param {Prompt} prompt
   */
  async #route(ctx, prompt) {
    // What an extension says in mid-run earns the agent no further continuation.
    const renews = prompt.source !== "extension" || !prompt.streamingBehavior;
    const work = { id: randomUUID(), continued: !renews && this.#work.continued };
    const worded = prompt.text.trim() ? prompt : { ...prompt, text: NO_TEXT, streamingBehavior: "followUp" };
    const answer = await this.#ask(ctx, { type: "input", ...worded }, undefined, work);
    if (!refuses(answer)) this.#work = work;
    this.#screen.refresh(ctx, "all");
    return answer;
  }

  /**
   * @param {Pi.ExtensionContext} ctx
   * @param {HookEvent} event
   * @param {AbortSignal} [signal]
   */
  async #ask(ctx, event, signal, work = this.#work) {
    const session = { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd };
    await this.#starting;
    const answer = await this.#hook(
      { ...session, work_id: work.id, continuation_active: work.continued, event },
      signal,
    );
    if (answer.notice) this.#screen.tell(ctx, answer.notice, "warning");
    return answer;
  }

  /**
   * The model reads it before its next request. Pi's steering queue would cost a request for each message.
   * @param {string} text
   */
  #advise(text) {
    this.#pi.sendMessage(message(text), { triggerTurn: false });
  }

  /**
   * @param {Pi.ExtensionContext} ctx
   * @param {Answer} answer
   */
  #warn(ctx, answer) {
    this.#advise(answer.reason);
    this.#screen.tell(ctx, answer.reason, "warning");
  }

  /**
   * @param {Pi.ExtensionContext} ctx
   * @param {Answer} answer
   */
  #halt(ctx, answer) {
    this.#run.halt = answer.reason;
    this.#screen.tell(ctx, answer.shown || answer.reason, "error");
    ctx.abort();
  }
}

/**
 * The daemon judges it as a finish, and need not hear of it as a call too.
 * @param {{toolName: string}} call
 */
function isChildsAnswer({ toolName }) {
  return (toolName === RESULT || toolName === FAIL) && crewSocket() !== undefined;
}

/**
 * What starts this run, if `input` did not show it: an extension's message, or the text of a prompt template.
 * @param {Pi.BeforeAgentStartEvent} event
 * @param {Prompt | undefined} heard
 * @returns {Prompt | undefined}
 */
function unheardPrompt(event, heard) {
  if (event.messageType === "custom") return { text: textOf(event.message.content), source: "extension" };
  if (!heard) return { text: event.prompt, source: "extension" };
  // A skill is a manual that somebody else wrote. It is not the user's job, and must grant nothing.
  const expanded = /^\/(?!skill:)/.test(heard.text) && event.prompt !== heard.text;
  return expanded ? { text: event.prompt, source: heard.source, streamingBehavior: "followUp" } : undefined;
}

/**
 * For the model only. Pi would draw it as Markdown, and it quotes the agent.
 * @param {string} content
 */
function message(content) {
  return { customType: "foreman", content, display: false };
}
