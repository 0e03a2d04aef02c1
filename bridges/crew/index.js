/** The crew's extension for Pi. The daemon runs the children; these files declare the tools and draw their results. */

import { fileURLToPath } from "node:url";
import { offerAnswerTools } from "./answer.js";
import { Crew } from "./client.js";
import { Inbox } from "./inbox.js";
import { offerJack } from "./jack.js";
import { offerSubagents } from "./subagents.js";
import { messageRenderers, withViews } from "./views.js";

/**
 * @param {import("../lib/options.js").DaemonOptions} [options]
 * @returns {(pi: import("@earendil-works/pi-coding-agent").ExtensionAPI) => void}
 */
export function createForemanCrew(options = {}) {
  return (pi) => {
    const crew = new Crew(pi, options);
    const inbox = new Inbox(pi, crew);
    /** @type {import("./client.js").Offer} */
    const offer = (tool) => pi.registerTool(withViews(tool));
    offerAnswerTools(pi, crew, offer);
    offerJack(pi, crew, inbox, offer);
    offerSubagents(crew, inbox, offer);
    for (const [type, render] of messageRenderers) pi.registerMessageRenderer(type, render);
    pi.on("resources_discover", () => ({ promptPaths: [fileURLToPath(new URL("prompts", import.meta.url))] }));
  };
}

export default createForemanCrew();
