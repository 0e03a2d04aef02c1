/** Whether the host is one that the bridges are made for. The peer ranges in package.json say which those are. */

import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

export const PI = { title: "Pi", name: "@earendil-works/pi-coding-agent" };
export const DURABLE = { title: "Pi Durable", name: "@earendil-works/pi-durable" };

/**
 * Empty unless the host is known to be too old. Pi would compile a file that imported its version, at every start.
 * @param {typeof PI} host
 */
export function tooOld({ title, name }) {
  const found = installed(name);
  const oldest = read(new URL("../package.json", import.meta.url))?.peerDependencies?.[name]?.replace(">=", "");
  if (!found || !oldest || found.localeCompare(oldest, "en", { numeric: true }) >= 0) return "";
  return `${title} ${found} is too old: foreman needs ${oldest} or later. Upgrade ${name}.`;
}

/**
 * The version that the running program would import. A compiled or bundled one has none to be found.
 * @param {string} name
 */
function installed(name) {
  try {
    const folders = createRequire(realpathSync(process.argv[1] ?? "")).resolve.paths(name) ?? [];
    return folders.map((folder) => read(join(folder, name, "package.json"))?.version).find(Boolean);
  } catch {
    return undefined;
  }
}

/**
 * @param {string | URL} path
 * @returns {{version?: string, peerDependencies?: Record<string, string>} | undefined}
 */
function read(path) {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return undefined;
  }
}
