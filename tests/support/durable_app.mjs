// A Pi Durable application on SQLite. It takes commands on stdin and reports on stdout, one JSON object a line.
import { createInterface } from "node:readline";
import { BACKGROUND_CONTEXT as context } from "@earendil-works/chord/context";
import { createModels, createProvider } from "@earendil-works/pi-ai";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { createRegistry, defineTool, Harness } from "@earendil-works/pi-durable";
import { NodeExecutionEnv } from "@earendil-works/pi-durable/env/node";
import { openNodeSqliteStorage } from "@earendil-works/pi-durable/storage/sqlite/node";
import { CodingTools } from "@earendil-works/pi-durable/tools";

const { bridge, storage, modelUrl, options } = JSON.parse(process.argv[2]);
const { createForemanDurable } = await import(bridge);
const emit = (type, fields) => console.log(JSON.stringify({ ...fields, type }));

const model = { provider: "scripted", modelId: "model" };
const models = createModels();
models.setProvider(
  createProvider({
    id: model.provider,
    auth: { apiKey: { name: "none", resolve: async () => ({ auth: { apiKey: "none" } }) } },
    api: openAICompletionsApi(),
    models: [
      {
        id: model.modelId,
        provider: model.provider,
        api: "openai-completions",
        baseUrl: modelUrl,
        input: ["text", "image"],
        cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
        contextWindow: 1_000_000,
        maxTokens: 1000,
      },
    ],
  }),
);

const delegate = defineTool({
  name: "delegate",
  description: "Give a task to a subagent.",
  parameters: { type: "object", properties: { task: { type: "string" } } },
  execute: async ({ task }, api, context) => {
    const ownership = { kind: "task", taskId: api.taskId };
    const id = await api.commit(async (tx) => (await tx.createConversation({ ownership })).id, context);
    const submission = await (await api.conversation(id, context)).submit({ type: "input", content: task }, context);
    return { output: [{ type: "text", text: (await submission.wait(context)).status }] };
  },
});
const script = defineTool({
  name: "script",
  description: "Run a command as a nested call, and keep its output.",
  parameters: { type: "object", properties: { command: { type: "string" } } },
  execute: async (args, api, context) => {
    await api.executeTool("bash", args, context);
    return { output: [{ type: "text", text: "The script ran." }] };
  },
});

let harness;
const registry = createRegistry();
const foreman = createForemanDurable({ sessionId: storage, cwd: process.cwd(), harness: () => harness, ...options });
for (const extension of [CodingTools, { name: "app", tools: [delegate, script] }, foreman]) registry.install(extension);
harness = await Harness.open(
  await openNodeSqliteStorage(storage),
  {
    models,
    registry,
    env: ({ cwd }) => new NodeExecutionEnv({ cwd: cwd ?? process.cwd() }),
    settings: { retry: { baseDelayMs: 1 } },
    onReport: ({ error }) => emit("report", { error: String(error) }),
  },
  context,
);
let conversation = await harness.root(context, { agent: { model } });
emit("ready", { extension: foreman.name });

const follow = (submission) => submission.wait(context).then((record) => emit("settled", record), () => {});
const commands = {
  async submit({ draft }) {
    const submission = await conversation.submit({ type: "input", ...draft }, context);
    void follow(submission);
    return { id: submission.id };
  },
  async follow({ id }) {
    void follow(await harness.submission(id, context));
  },
  async converse({ cwd }) {
    conversation = await harness.createConversation({ ownership: { kind: "ownerless" }, agent: { model, cwd } }, context);
  },
  abort: () => conversation.abort(context),
  entries: async () => ({ entries: (await conversation.entries({ order: "ascending" }, 100, undefined, context)).items }),
};
for await (const line of createInterface({ input: process.stdin })) {
  const { type, ...fields } = JSON.parse(line);
  emit("response", { command: type, ...(await commands[type](fields)) });
}
await harness.close(context);
