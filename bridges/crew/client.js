/** The routes under /v1/agents, called as one Pi session. */

import { realpathSync } from "node:fs";
import { Daemon } from "../lib/daemon.js";
import { Screen } from "../lib/screen.js";

/**
 * @import * as Pi from "@earendil-works/pi-coding-agent"
 * @typedef {Record<string, unknown>} Json
 * @typedef {Omit<Pi.ToolDefinition, "parameters" | "outputSchema" | "execute"> & {parameters: Json, outputSchema?: Json, execute: Execute}} Tool
 * @typedef {(tool: Tool) => void} Offer
 * @typedef {(id: string, args: Json, signal: AbortSignal | undefined, onUpdate: Pi.AgentToolUpdateCallback<unknown> | undefined, ctx: Pi.ExtensionContext) => Promise<Pi.AgentToolResult<unknown>>} Execute
 */

export const LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"];

export class Crew {
  #pi;
  #daemon;

  /**
   * @param {Pi.ExtensionAPI} pi
   * @param {import("../lib/options.js").DaemonOptions} options
   */
  constructor(pi, options) {
    this.#pi = pi;
    this.#daemon = new Daemon(options);
    this.screen = new Screen(options);
  }

  /**
   * @template [T=Json]
   * @param {Pi.ExtensionContext} ctx
   * @param {string} method
   * @param {string} route
   * @param {{body?: Json, query?: Json} & import("../lib/daemon.js").Limits} [request]
   * @returns {Promise<T>}
   */
  async ask(ctx, method, route, { body, query, ...limits } = {}) {
    const search = new URLSearchParams({ session_id: ctx.sessionManager.getSessionId() });
    for (const [name, value] of Object.entries(query ?? {})) if (value !== undefined) search.set(name, String(value));
    return /** @type {T} */ (await this.#daemon.ask(method, `/v1/agents${route}?${search}`, body, limits));
  }

  /**
   * A wait, with no limit. If the daemon dies in it, the next one knows how the turn ended.
   * @template [T=Json]
   * @param {Pi.ExtensionContext} ctx
   * @param {string} route
   * @param {Json} body
   * @param {AbortSignal} [signal]
   * @returns {Promise<T>}
   */
  wait(ctx, route, body, signal) {
    return this.ask(ctx, "POST", route, { body, signal, timeoutMs: Infinity });
  }

  /**
   * What a child takes from this session.
   * @param {Pi.ExtensionContext} ctx
   */
  parent(ctx) {
    return {
      cwd: ctx.cwd,
      tools: this.#pi.getActiveTools(),
      model: ctx.model && `${ctx.model.provider}/${ctx.model.id}`,
      thinking: this.#pi.getThinkingLevel(),
      pi_command: ownCommand(),
    };
  }
}

/** How this Pi was started. Empty inside another program, whose children are then the `pi` on its PATH. */
export function ownCommand() {
  try {
    const script = realpathSync(process.argv[1] ?? "");
    return /coding-agent\/dist\/.*cli\.js$/.test(script) ? [process.execPath, script] : [];
  } catch {
    return [];
  }
}

/**
 * @param {string} text For the model.
 * @param {unknown} details For scripts, and for the transcript's view.
 */
export function toolResult(text, details) {
  return { content: [{ type: /** @type {const} */ ("text"), text }], details };
}

/**
 * @param {Record<string, Json>} properties
 * @param {string[]} [required]
 */
export function object(properties, required = []) {
  return { type: "object", properties, required };
}

/**
 * @param {string} description
 * @param {string[]} [choices]
 */
export function string(description, choices) {
  return { type: "string", description, ...(choices && { enum: choices }) };
}
