/** Finds and runs the `foreman` command. */

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { connect } from "node:net";
import { homedir } from "node:os";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readAll } from "./text.js";

/** @import { BridgeOptions } from "./options.js" */

const OUTPUT_MIB = 1;
const OWN_FOLDERS = [
  "../../../../../../bin", // From PREFIX/lib/python3.x/site-packages/foreman_daemon: a virtualenv, --user, a system.
  "../../../bin", // pip install --target
  "../../.venv/bin", // A checkout.
].map((folder) => fileURLToPath(new URL(folder, import.meta.url)));

/** Other programs are named `foreman` too. Ours is the one with `foremand` beside it. */
function findShim() {
  const folders = [...OWN_FOLDERS, ...(process.env.PATH ?? "").split(delimiter).filter(isAbsolute)];
  const ours = folders.find((folder) => ["foreman", "foremand"].every((name) => existsSync(join(folder, name))));
  if (!ours) return ["foreman"];
  const shim = realpathSync(join(ours, "foreman"));
  // Naming the virtualenv's Python spares the shell that would find it.
  return existsSync(join(shim, "../../pyvenv.cfg")) ? [join(shim, "../python"), shim] : [shim];
}

/**
 * @param {BridgeOptions} options
 * @param {string} name
 */
function inDataDir({ dataDir }, name) {
  const folder = dataDir || process.env.FOREMAN_DATA_DIR || "~/.foreman";
  return join(folder.replace(/^~(?=\/|$)/, homedir), name);
}

/**
 * While paused the shim answers `{}`, as it does for work that it has checked. Only these files tell them apart.
 * @param {BridgeOptions} options
 */
export function isPaused(options) {
  if (existsSync(inDataDir(options, "paused"))) return true;
  try {
    return Number(readFileSync(inDataDir(options, "paused-until"), "utf8")) > Date.now() / 1000;
  } catch {
    return false;
  }
}

/**
 * Whether some repository may have a pause of its own. The daemon knows which.
 * @param {BridgeOptions} options
 */
export function hasLocalPauses(options) {
  return existsSync(inDataDir(options, "paused-repositories"));
}

/**
 * A pause is a file that `foremand` makes in the data directory, and either may be just what is broken.
 * @param {BridgeOptions} options
 */
export function canPause(options) {
  let folder = dirname(inDataDir(options, "paused"));
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    return false;
  }
  return statSync(folder).isDirectory() && findShim()[0] !== "foreman";
}

/**
 * The socket in its usual place, if it is this user's. Only the shim knows where a long data directory has it.
 * @param {BridgeOptions} options
 */
export function usualSocket(options) {
  const path = inDataDir(options, "foremand.sock");
  return existsSync(path) && statSync(path).uid === process.getuid?.() && !isPaused(options) ? path : undefined;
}

/**
 * Starts the daemon, if need be, so that it gets ready before the first prompt. Nothing waits for it, and a failure
 * will show at that prompt.
 * @param {BridgeOptions} options
 */
export function startDaemon(options) {
  if (process.env.FOREMAN_MANAGED_WORKER === "1") return;
  const ignore = () => {};
  const launch = async () => {
    if (isPaused(options)) return;
    const [file = "", ...rest] = commandLine(options, ["connect"]);
    spawn(file, rest, { detached: true, stdio: "ignore" }).on("error", ignore).unref();
  };
  const probe = connect(inDataDir(options, "foremand.sock"), () => probe.destroy());
  probe.on("error", () => launch().catch(ignore));
}

/**
 * What the shim prints. Rejects, with the shim's own words if it has any, unless it exits 0.
 * @param {BridgeOptions} options
 * @param {string[]} words
 * @param {string} input
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export async function runShim(options, words, input, signal) {
  signal.throwIfAborted();
  const [file = "", ...rest] = commandLine(options, words);
  // A group of its own, because `command` may be a wrapper, whose children would keep the host from exiting.
  const child = spawn(file, rest, { detached: true });
  child.stdin.on("error", () => {}); // A shim that leaves without reading says why in its exit.
  child.stdin.end(input);
  const ended = once(child, "close", { signal }).catch((error) => {
    if (signal.aborted) throw signal.reason;
    throw new Error(`${file} cannot be run (${error.code}); install foreman-daemon, or correct \`command\``);
  });
  const [[status, killer], stdout, stderr] = await Promise.all([
    ended,
    readAll(child.stdout, OUTPUT_MIB, `what ${file} printed`),
    readAll(child.stderr, OUTPUT_MIB, `what ${file} printed`),
  ]).catch((error) => {
    abandon(child);
    throw error;
  });
  if (status === 0) return stdout;
  throw complaint(file, stderr, killer ?? `status ${status}`);
}

/**
 * `runShim` for a host that does not wait: nothing else in its thread runs meanwhile.
 * @param {BridgeOptions} options
 * @param {string[]} words
 * @param {string} input
 * @param {number} timeout
 */
export function runShimNow(options, words, input, timeout) {
  const [file = "", ...rest] = commandLine(options, words);
  const limits = { timeout, maxBuffer: OUTPUT_MIB * 2 ** 20 };
  const { status, signal, stdout, stderr, error } = spawnSync(file, rest, { input, encoding: "utf8", ...limits });
  if (status === 0) return stdout;
  throw complaint(file, stderr || error?.message || "", signal ?? `status ${status}`);
}

/**
 * @param {BridgeOptions} options
 * @param {string[]} words
 */
function commandLine({ command = findShim(), dataDir }, words) {
  return [command, words, dataDir ? ["--data-dir", dataDir] : []].flat();
}

/**
 * @param {string} file
 * @param {string} stderr
 * @param {string} ending
 */
function complaint(file, stderr, ending) {
  return new Error(stderr.trim().split("\n").at(-1)?.slice(0, 1000) || `${file} ended with ${ending}`);
}

/** @param {import("node:child_process").ChildProcess} child */
function abandon({ pid, stdio }) {
  for (const pipe of stdio) pipe?.destroy();
  try {
    if (pid) process.kill(-pid, "SIGKILL");
  } catch {
    // The whole group has ended already.
  }
}
