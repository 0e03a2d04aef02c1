/** The crew's extension for Pi: its tools, their views and `/jack-demo`. */

import { fileURLToPath } from "node:url";
import { Screen } from "../lib/screen.js";
import { PI, tooOld } from "../lib/versions.js";
import { crewSocket } from "./socket.js";
import { offerTools } from "./tools.js";
import { messageRenderers, toolRenderers } from "./views.js";

/**
 * @param {import("../lib/options.js").DaemonOptions} [options]
 * @returns {(pi: import("@earendil-works/pi-coding-agent").ExtensionAPI) => void}
 */
export function createForemanCrew(options = {}) {
  return (pi) => {
    if (crewSocket()) return; // A child loads installed extensions too, and has the tools from child.js.
    const outdated = tooOld(PI);
    if (outdated) {
      // An exception here would keep Pi from starting at all.
      pi.on("session_start", (_, ctx) => new Screen(options).tell(ctx, `The crew is off. ${outdated}`, "warning"));
      return;
    }
    offerTools(pi, options, toolRenderers);
    for (const [type, render] of messageRenderers) pi.registerMessageRenderer(type, render);
    pi.on("resources_discover", () => ({ promptPaths: [fileURLToPath(new URL("prompts", import.meta.url))] }));
  };
}

export default createForemanCrew();
