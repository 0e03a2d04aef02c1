/** An OpenCode plugin that runs many jobs in its host, before the first. It spares a start for each. */

import { writeFileSync } from "node:fs";

export default async ({ client }) => {
  let begun = false;
  return {
    async "chat.message"(_, { parts: [{ text }] }) {
      if (begun) return;
      begun = true;
      const endings = [];
      while (endings.length < Number(process.env.RACES)) {
        const path = { id: (await client.session.create()).data.id };
        const { data } = await client.session.prompt({ path, body: { agent: "other", parts: [{ type: "text", text }] } });
        endings.push([data.parts.map((part) => part.text ?? "").join(""), data.info.agent]);
      }
      writeFileSync(`${process.env.HOME}/endings.json`, JSON.stringify(endings));
    },
  };
};
