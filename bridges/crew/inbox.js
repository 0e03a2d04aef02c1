/**
 * Brings in the messages and results that nobody waited for. Mail is taken from the daemon only at the moment when it
 * can enter the conversation, so until then a wait can still have it, and a Pi that quits loses none.
 */

import { crewSocket } from "./socket.js";

/**
 * @import * as Pi from "@earendil-works/pi-coding-agent"
 * @import { Crew, Json } from "./client.js"
 * @typedef {{kind: keyof typeof MESSAGE_TYPES, content: string, details: Json}} Mail
 */

export const MESSAGE_TYPES = { message: "minimal-subagents.message", result: "minimal-subagents.result" };
const LOOK_MS = 300_000;

export class Inbox {
  #pi;
  #crew;
  // A child may get mail at any time, and the daemon wakes it. Any other session gets mail only from its children.
  #isChild = crewSocket() !== undefined;
  #expecting = false;
  #watching = new AbortController();

  /**
   * @param {Pi.ExtensionAPI} pi
   * @param {Crew} crew
   */
  constructor(pi, crew) {
    this.#pi = pi;
    this.#crew = crew;
    pi.on("session_start", (_, ctx) => this.#start(ctx));
    pi.on("agent_start", () => this.#watching.abort());
    pi.on("turn_end", (event, ctx) => this.#steer(event, ctx));
    pi.on("agent_settled", ({ aborted }, ctx) => void this.#watch(ctx, !aborted));
    pi.on("session_shutdown", () => this.#watching.abort());
  }

  expect() {
    this.#expecting = true;
  }

  /** @param {Pi.ExtensionContext} ctx */
  async #start(ctx) {
    if (this.#isChild || !ctx.sessionManager.getEntries().some(({ type }) => type === "message")) return;
    this.expect();
    for (const message of await this.#collect(ctx)) this.#pi.sendMessage(message);
    void this.#watch(ctx, true);
  }

  /**
   * @param {Pi.TurnEndEvent} event
   * @param {Pi.ExtensionContext} ctx
   */
  async #steer({ outcome, entries }, ctx) {
    const messages = outcome === "completed" && !ctx.signal?.aborted ? await this.#collect(ctx) : [];
    const drafts = messages.map((message) => ({ type: /** @type {const} */ ("custom_message"), ...message }));
    return drafts.length ? { entries: [...entries, ...drafts], continue: true } : undefined;
  }

  /**
   * While Pi is idle. A headless Pi ends instead, and finds its mail when it is resumed.
   * @param {Pi.ExtensionContext} ctx
   * @param {boolean} triggerTurn Not after the user, or the supervisor, has stopped the run.
   */
  async #watch(ctx, triggerTurn) {
    this.#watching.abort();
    this.#watching = new AbortController();
    const { signal } = this.#watching;
    const request = { query: { timeout_ms: LOOK_MS }, signal, timeoutMs: Infinity };
    try {
      while (this.#expecting && !this.#isChild && ctx.hasUI) {
        /** @type {{unread: number, running: boolean, stopping: boolean}} */
        const { unread, running, stopping } = await this.#crew.ask(ctx, "GET", "/inbox", request);
        if (stopping) return; // To fetch the mail now would undo `foremand stop`.
        const messages = unread ? await this.#collect(ctx) : [];
        for (const message of messages) {
          this.#pi.sendMessage(message, { triggerTurn: triggerTurn && message === messages.at(-1) });
        }
        if (!running || (triggerTurn && messages.length)) return;
      }
    } catch {
      // A run has begun, or the daemon has gone. The mail keeps until the next turn ends.
    }
  }

  /** @param {Pi.ExtensionContext} ctx */
  async #collect(ctx) {
    const isJob = this.#pi.getFlag("json-schema") !== undefined; // It takes no messages.
    if (!this.#expecting && !(this.#isChild && !isJob)) return [];
    /** @type {Promise<{messages: Mail[], more: boolean}>} */
    const taken = this.#crew.ask(ctx, "POST", "/inbox");
    const { messages, more } = await taken.catch(() => ({ messages: [], more: true }));
    this.#expecting = more;
    return messages.map(({ kind, ...mail }) => ({ customType: MESSAGE_TYPES[kind], display: true, ...mail }));
  }
}
