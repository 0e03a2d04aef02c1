/** Finds and runs the `foreman` command. */

import { execFile } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";

/** @import { BridgeOptions } from "./options.js" */

const OUTPUT_LIMIT = 2 ** 20;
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
  // pip writes a `#!` line that cannot be run when the virtualenv's path has a space, so name its Python.
  return existsSync(join(shim, "../../pyvenv.cfg")) ? [join(shim, "../python"), shim] : [shim];
}

/**
 * While paused the shim answers `{}`, as it does for work that it has checked. Only the marker tells them apart.
 * @param {BridgeOptions} options
 */
export function isPaused({ dataDir }) {
  const folder = dataDir || process.env.FOREMAN_DATA_DIR || "~/.foreman";
  return existsSync(join(folder.replace(/^~(?=\/|$)/, homedir), "paused"));
}

/**
 * What the shim prints. Rejects, with the shim's own words if it has any, unless it exits 0.
 * @param {BridgeOptions} options
 * @param {string[]} words
 * @param {string} input
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export function runShim({ command = findShim(), dataDir }, words, input, signal) {
  const [file = "", ...leading] = [command].flat();
  const args = [...leading, ...words, ...(dataDir ? ["--data-dir", dataDir] : [])];
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const child = execFile(file, args, { maxBuffer: OUTPUT_LIMIT, killSignal: "SIGKILL" }, (error, stdout, stderr) => {
      signal.removeEventListener("abort", cancel);
      if (error) reject(new Error(explain(file, error, stderr)));
      else resolve(stdout);
    });
    // Not execFile's own `signal`, which sends a SIGTERM that can be ignored.
    function cancel() {
      child.kill("SIGKILL");
      reject(signal.reason);
    }
    signal.addEventListener("abort", cancel);
    child.stdin?.on("error", () => {}); // A shim that leaves without reading says why in its exit.
    child.stdin?.end(input);
  });
}

/**
 * @param {string} file
 * @param {import("node:child_process").ExecFileException} error
 * @param {string} stderr
 */
function explain(file, { code, signal }, stderr) {
  if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return `${file} printed more than 1 MiB`;
  if (typeof code === "string")
    return `${file} cannot be run (${code}); install foreman-daemon, or correct \`command\``;
  const said = stderr.trim().split("\n").at(-1)?.slice(0, 1000);
  return said || `${file} ended with ${signal ?? `status ${code}`}`;
}
