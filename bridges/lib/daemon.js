/** HTTP on the daemon's socket. The shim is used only when no daemon answers in the usual place. */

import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { TIMEOUT_MS, within } from "./deadline.js";
import { hasLocalPauses, runShim, usualSocket } from "./shim.js";
import { objectIn, readAll } from "./text.js";

/**
 * @typedef {import("./options.js").DaemonOptions} DaemonOptions
 * @typedef {{signal?: AbortSignal, timeoutMs?: number}} Limits `timeoutMs` may be Infinity.
 * @typedef {{status: number, text: string}} Reply
 */

/** @type {typeof import("node:http")} An `import` would also load its WebSocket client: 30 ms at each start of a host. */
const { request } = createRequire(import.meta.url)("node:http");

export const PAUSED = "the supervisor is paused, and checks nothing here. `foremand resume` ends the pause";
const REPLY_MIB = 16;
const VERSION = "2.0.0";
const MOST_SENDS = 4;
const STEPPING_DOWN = 426; // The daemon did nothing and is leaving.
// A daemon that dies with one of these in hand does no harm: a hook's answer is stored under the request's id, and a
// wait starts nothing.
const REPEATABLE = /^\/v1\/(hooks\/|agents\/[^/]+\/(wait|progress)\?)/;
const NOBODY_THERE = ["ENOENT", "ECONNREFUSED", "EAGAIN"];
const HUNG_UP = ["ECONNRESET", "EPIPE"];

/** No daemon runs, and none is started until `foremand resume`. */
export class Paused extends Error {
  constructor() {
    super(PAUSED);
  }
}

/** The daemon answered with an error. The message is its own line. */
export class Fault extends Error {
  /** @param {Reply} reply */
  constructor({ status, text }) {
    super(objectIn(text)?.detail?.toString() ?? `the daemon answered with status ${status}`);
    this.status = status;
  }
}

export class Daemon {
  #options;
  #socket;

  /** @param {DaemonOptions} [options] */
  constructor(options = {}) {
    this.#options = options;
    this.#socket = options.socketPath;
  }

  /**
   * The JSON of the answer.
   * @param {string} method
   * @param {string} route
   * @param {unknown} [body]
   * @param {Limits} [limits]
   * @returns {Promise<unknown>}
   */
  async ask(method, route, body, { signal, timeoutMs = this.#options.timeoutMs ?? TIMEOUT_MS } = {}) {
    const json = JSON.stringify(body) ?? "";
    return JSON.parse(await within(timeoutMs, signal, (either) => this.send(method, route, json, either)));
  }

  /**
   * The text of the answer. A missing, dead or outdated daemon is replaced first.
   * @param {string} method
   * @param {string} route
   * @param {string} body
   * @param {AbortSignal} signal
   */
  async send(method, route, body, signal) {
    const repeatable = method === "GET" || REPEATABLE.test(route);
    const headers = {
      "content-type": "application/json",
      "x-foreman-env": packedEnvironment(),
      "x-foreman-request": randomUUID(),
    };
    const known = this.#socket ?? usualSocket(this.#options);
    // Until the shim has been asked, nothing else would make an older daemon step down.
    const first = known && !this.#socket ? { ...headers, "x-foreman-version": VERSION } : headers;
    for (let sends = 0; sends < MOST_SENDS; sends++) {
      const socketPath = (sends === 0 && known) || (await this.#connect(signal));
      const sent = sends === 0 ? first : { ...headers, "x-foreman-resent": "1" };
      const reply = await exchange({ socketPath, method, path: route, headers: sent, signal }, body).catch((error) => {
        if (!NOBODY_THERE.includes(error.code) && !(repeatable && HUNG_UP.includes(error.code))) throw error;
      });
      if (!reply || reply.status === STEPPING_DOWN) continue;
      if (reply.status >= 300) throw new Fault(reply);
      return reply.text;
    }
    throw new Error(`no daemon answers on ${this.#socket}`);
  }

  /**
   * Whether the repository around `cwd` has a pause of its own. Never rejects.
   * @param {string} cwd
   * @param {Limits} limits
   */
  async isPausedIn(cwd, limits) {
    if (!hasLocalPauses(this.#options)) return false;
    const route = `/v1/health?${new URLSearchParams({ cwd })}`;
    const health = await this.ask("GET", route, undefined, limits).catch(() => ({}));
    return /** @type {{paused?: boolean}} */ (health).paused === true;
  }

  /** @param {AbortSignal} signal */
  async #connect(signal) {
    const { socket, paused } = objectIn(await runShim(this.#options, ["connect"], "", signal)) ?? {};
    if (paused) throw new Paused();
    this.#socket = this.#options.socketPath ?? socket?.toString();
    // Without a path, Node would send the request, and the environment in it, to localhost.
    if (!this.#socket) throw new Error("`foreman connect` named no socket");
    return this.#socket;
  }
}

/**
 * One request on a connection of its own: a kept one may be closed by the daemon just as it is reused.
 * @param {import("node:http").RequestOptions} options
 * @param {string} body
 * @returns {Promise<Reply>}
 */
async function exchange(options, body) {
  // Without a name, Node would work one out for TLS, and compile its pattern of IPv6 addresses to do so.
  const plain = { ...options, agent: false, servername: "" };
  /** @type {import("node:http").IncomingMessage} */
  const response = await new Promise((resolve, reject) => {
    request(plain, resolve).on("error", reject).end(body);
  });
  return { status: response.statusCode ?? 0, text: await readAll(response, REPLY_MIB, "the daemon's answer") };
}

/** Evidence commands and decision models use the caller's PATH and keys, not the daemon's. */
function packedEnvironment() {
  const entries = Object.entries(process.env).map(([name, value]) => `${name}=${value}`);
  return Buffer.from(entries.join("\0")).toString("hex");
}
