// Prints what the crew's extension draws for each [tool or message type, "call" | "result" | "message", entry] on stdin.
import { readFileSync } from "node:fs";
import crew from "../../bridges/crew/index.js";

const views = {};
const noted = (name, view) => (views[name] = view);
crew({ on() {}, registerFlag() {}, registerTool: (tool) => noted(tool.name, tool), registerMessageRenderer: noted });

const theme = { fg: (_, text) => text, bold: (text) => text };
const content = [{ type: "text", text: "Plain\u001b[2J text." }];
const draw = {
  call: (view, args, options) => view.renderCall(args, theme, options),
  result: (view, details, options) => view.renderResult({ content, details }, options, theme, {}),
  message: (view, details, options) => view({ content, details }, options, theme),
};
const drawn = JSON.parse(readFileSync(0, "utf8")).map(([name, kind, entry]) =>
  [false, true].map((expanded) => draw[kind](views[name], entry, { expanded }).render(100).map((line) => line.trim())),
);
console.log(JSON.stringify(drawn));
