/** Two copies of the bridge in one Pi, such as an installed one and one given with -e, would report each call twice. */

const CLAIMED = Symbol.for("foreman.claimed-starts");
const everyCopy = /** @type {{[CLAIMED]?: WeakSet<object>}} */ (globalThis);

/**
 * Whether no other copy has seen this `session_start`. Pi hands all extensions the same event. A claim on it, unlike
 * one on the session or the process, cannot outlive its bridge and leave the next one standing idle.
 * @param {object} start
 */
export function claim(start) {
  everyCopy[CLAIMED] ??= new WeakSet();
  if (everyCopy[CLAIMED].has(start)) return false;
  everyCopy[CLAIMED].add(start);
  return true;
}
