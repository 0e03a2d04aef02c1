/** Text on its way between a host, the supervisor and a terminal. */

import { stripVTControlCharacters } from "node:util";

/**
 * The text in a string, or in a list of content parts.
 * @param {string | readonly {type: string, text?: string}[] | undefined} content
 */
export function textOf(content) {
  if (typeof content === "string") return content;
  return (content ?? []).flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
}

/**
 * `text` with nothing left that a terminal would act on. Objections quote the agent's commands and their output.
 * @param {string} text
 */
export function plain(text) {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "");
}

/** @param {string} text */
export function oneLine(text) {
  return plain(text).replace(/\s+/g, " ").trim();
}

/**
 * @param {string} text
 * @returns {Record<string, unknown> | undefined} Undefined unless it is a JSON object.
 */
export function objectIn(text) {
  try {
    return text.trimStart().startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

/** @param {unknown} error */
export function causeOf(error) {
  return oneLine(error instanceof Error ? error.message : String(error));
}

/**
 * @param {AsyncIterable<Buffer>} stream
 * @param {number} mostMib
 * @param {string} subject For the error.
 */
export async function readAll(stream, mostMib, subject) {
  const chunks = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > mostMib * 2 ** 20) throw new Error(`${subject} is more than ${mostMib} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
