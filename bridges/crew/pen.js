/** The pieces that views are made of. Every text passes through here, so none of it can act on the terminal. */

import { oneLine, plain } from "../lib/text.js";

/**
 * @import { Theme, ThemeColor } from "@earendil-works/pi-coding-agent"
 * @import { Static } from "typebox"
 * @import * as shapes from "./shapes.js"
 */

const FOLDED_LINES = 4;
const FOLDED_WIDTH = 160;
/** @type {Map<string, [string, ThemeColor]>} */
const MARKS = new Map([
  ["running", ["●", "accent"]],
  ["completed", ["✓", "success"]],
  ["finished", ["✓", "success"]],
  ["gave-up", ["!", "warning"]],
  ["interrupted", ["!", "warning"]],
  ["failed", ["✗", "error"]],
  ["halted", ["✗", "error"]],
  ["broken", ["✗", "error"]],
]);

export class Pen {
  #theme;

  /**
   * @param {Theme} theme
   * @param {boolean} expanded
   */
  constructor(theme, expanded) {
    this.#theme = theme;
    this.expanded = expanded;
  }

  /**
   * @param {string} title
   * @param {(string | false | undefined)[]} facts
   */
  title(title, ...facts) {
    return `${this.#theme.fg("toolTitle", this.#theme.bold(oneLine(title)))} ${this.#facts(facts)}`;
  }

  /**
   * @param {string | undefined} id
   * @param {string} status
   * @param {(string | false | undefined)[]} facts
   */
  state(id, status, ...facts) {
    const [mark, colour] = MARKS.get(status) ?? ["○", "muted"];
    const name = this.#theme.bold(oneLine(id ?? "agent"));
    return `${this.#theme.fg(colour, mark)} ${name} ${this.#theme.fg(colour, oneLine(status))} ${this.#facts(facts)}`;
  }

  /**
   * Indented, and cut to its first lines unless expanded.
   * @param {string | false | undefined} text
   * @param {ThemeColor} [colour]
   */
  block(text, colour = "toolOutput") {
    const lines = text ? plain(text).trimEnd().split("\n") : [];
    const shown = this.expanded ? lines : lines.slice(0, FOLDED_LINES).map(shortened);
    if (shown.length < lines.length) shown.push(`… ${lines.length - shown.length} more lines`);
    return shown.map((line) => `  ${this.#theme.fg(colour, line)}`);
  }

  /** @param {unknown} value */
  json(value) {
    return this.block(JSON.stringify(value, null, this.expanded ? 2 : undefined));
  }

  /** @param {Static<typeof shapes.Ending>} ending */
  ending({ output, error, receipt }) {
    const vouched = receipt?.text.replace(/^foreman:/, "receipt:");
    return [...this.block(output), ...this.block(error, "error"), ...this.block(vouched, "dim")];
  }

  /** @param {(string | false | undefined)[]} facts */
  #facts(facts) {
    return this.#theme.fg("muted", facts.flatMap((fact) => (fact ? [shortened(oneLine(fact))] : [])).join(" · "));
  }
}

/** @param {Static<typeof shapes.Spent>} spent */
export function costs({ elapsed_ms, usage }) {
  return [
    elapsed_ms ? `${(elapsed_ms / 1000).toFixed(1)} s` : "",
    usage?.totalTokens ? `${usage.totalTokens} tokens` : "",
    usage?.cost?.total ? `$${usage.cost.total.toFixed(4)}` : "",
  ];
}

/** @param {string} line */
function shortened(line) {
  return line.length > FOLDED_WIDTH ? `${line.slice(0, FOLDED_WIDTH).toWellFormed()}…` : line;
}
