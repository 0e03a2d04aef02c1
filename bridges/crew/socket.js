/** How a Pi knows that the daemon started it. A flag, since a variable would pass to each Pi that its shell starts. */

export const SOCKET_FLAG = "crew-socket";

/** The daemon's socket, in a child of the crew. It is needed while extensions load, before Pi has read their flags. */
export function crewSocket() {
  const at = process.argv.indexOf(`--${SOCKET_FLAG}`);
  return at < 0 ? undefined : process.argv[at + 1];
}
