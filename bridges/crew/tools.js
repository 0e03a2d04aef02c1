/** All of the crew's tools. The daemon runs the children; these files only declare the tools and call it. */

import { offerAnswerTools } from "./answer.js";
import { Crew } from "./client.js";
import { Inbox } from "./inbox.js";
import { offerJack } from "./jack.js";
import { offerSubagents } from "./subagents.js";

/** @import * as Pi from "@earendil-works/pi-coding-agent" */

/**
 * @param {Pi.ExtensionAPI} pi
 * @param {import("../lib/options.js").DaemonOptions} options
 * @param {(tool: string) => Pick<Pi.ToolDefinition, "renderCall" | "renderResult">} [renderers]
 */
export function offerTools(pi, options, renderers) {
  const crew = new Crew(pi, options);
  const inbox = new Inbox(pi, crew);
  /** @type {import("./client.js").Offer} */
  const offer = (tool) => pi.registerTool(/** @type {Pi.ToolDefinition} */ ({ ...tool, ...renderers?.(tool.name) }));
  offerAnswerTools(pi, crew, offer);
  offerJack(pi, crew, inbox, offer);
  offerSubagents(crew, inbox, offer);
}
