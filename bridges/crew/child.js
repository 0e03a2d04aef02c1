/** The extension for a child. It has no screen, and Pi compiles a file that imports its packages, so it has no views. */

import { PI, tooOld } from "../lib/versions.js";
import { crewSocket, SOCKET_FLAG } from "./socket.js";
import { offerTools } from "./tools.js";

/** @param {import("@earendil-works/pi-coding-agent").ExtensionAPI} pi */
export default function child(pi) {
  const outdated = tooOld(PI);
  if (outdated) throw new Error(outdated); // Pi ends, and the daemon reports its last words.
  pi.registerFlag(SOCKET_FLAG, { type: "string", description: "Set by foremand for its children" });
  offerTools(pi, { socketPath: crewSocket() });
}
