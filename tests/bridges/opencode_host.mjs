/** Calls the OpenCode bridge's hooks as listed on stdin, and prints what it did. A real host cannot be made to lose a race. */

import { readFileSync } from "node:fs";

const did = [];
const route = (name) => async (request) => void did.push({ name, ...request });
const client = {
  session: { get: async () => ({ data: {} }), prompt: route("prompt"), abort: route("abort") },
  tui: { showToast: route("toast") },
};
const hooks = await (await import(process.argv[2])).default({ client, directory: process.cwd() });
for (const [name, input, output] of JSON.parse(readFileSync(0, "utf8"))) {
  const before = did.length;
  const waiting = hooks[name](input, output);
  for (const each of did.slice(before)) each.atOnce = true;
  await waiting.then(
    () => output && did.push({ name, output }),
    (error) => did.push({ name, error: error.message }),
  );
}
console.log(JSON.stringify(did));
