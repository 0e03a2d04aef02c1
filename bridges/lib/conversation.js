/**
 * A Durable conversation as one hook sees it. Nothing of Durable's is imported at run time, because this file may lie
 * outside the application's tree.
 */

import { textOf } from "./text.js";

/**
 * @import { Context } from "@earendil-works/chord/context"
 * @import * as Durable from "@earendil-works/pi-durable"
 *
 * @typedef {object} Submitted
 * @property {string} id Stays the same when the storage is reopened.
 * @property {string} text
 * @property {number} timestamp
 * @property {boolean} byAgent
 *
 * @typedef {object} Notes What must outlive a task, whose memos end with it. They are kept in the storage.
 * @property {number} input The newest submission that has been routed. The next four fields belong to it.
 * @property {string} work
 * @property {string} halt Why the run must stop.
 * @property {string} [haltShown] The same, as the user is told it.
 * @property {number} sentBack The task whose answer was sent back.
 * @property {boolean} hasJob
 * @property {string} unread Feedback that the model may not have been given.
 */

/** @returns {Notes} */
const blank = () => ({ input: 0, work: "", halt: "", sentBack: 0, hasJob: false, unread: "" });

/** @type {Durable.ConversationDocToken<Notes>} */
const NOTES = {
  definition: {
    kind: "foreman.notes",
    version: 1,
    scope: "conversation",
    history: "latest",
    fork: "initial",
    initial: blank,
    checkpointWhen: () => true,
  },
};

export class Conversation {
  #harness;
  #api;
  #context;

  /**
   * @param {Durable.Harness} harness
   * @param {Durable.HookApi} api
   * @param {Context} context
   */
  constructor(harness, api, context) {
    this.#harness = harness;
    this.#api = api;
    this.#context = context;
    this.id = api.conversationId;
    this.signal = context.abortSignal;
  }

  /** Where it works, the submissions of its run, and whether a task owns it, as a subagent's is owned. */
  async view() {
    const conversation = await this.#harness.conversation(this.id, this.#context);
    if (!conversation) throw new Error(`the harness has no conversation ${this.id}`);
    const watch = await conversation.watch(this.#context, { min: 1 });
    const { docs, conversation: record } = watch.value;
    await watch.stop();
    const agent = /** @type {Durable.AgentState | undefined} */ (docs["pi.agent"]);
    const live = /** @type {Durable.LiveState | undefined} */ (docs["pi.live"]);
    return { cwd: agent?.cwd, inputs: live?.run?.inputs ?? [], owned: record.owner !== undefined };
  }

  /**
   * What was really submitted. A `continue` submission has no message.
   * @param {Durable.SubmissionId} id
   * @returns {Promise<Submitted | undefined>}
   */
  async submitted(id) {
    const record = await (await this.#harness.submission(id, this.#context))?.status(this.#context);
    const entry = record?.entry === undefined ? undefined : await this.#api.entry(record.entry, this.#context);
    const message = entry?.model?.[0];
    if (message?.role !== "user") return undefined;
    const { content, timestamp } = message;
    // A storage that is made anew under its old name counts from the start again. The time tells the two apart.
    const identity = `submission:${id}@${timestamp}`;
    return { id: identity, text: textOf(content), timestamp, byAgent: entry?.byTaskId !== undefined };
  }

  async notes() {
    return (await this.#api.snapshot(NOTES, this.id, this.#context)) ?? blank();
  }

  /** @param {Partial<Notes>} changes */
  async note(changes) {
    await this.#harness.commit(async (tx) => {
      Object.assign(await tx.doc(NOTES, this.id), changes);
    }, this.#context);
  }

  /**
   * Ends the run from one of its generation hooks, where a plain throw is only reported.
   * @param {string} reason
   * @returns {Promise<never>}
   */
  async abort(reason) {
    const entry = { kind: "foreman.halt", data: { reason } };
    await this.#harness.commit((tx) => tx.appendEntry(this.id, entry), this.#context).catch(() => {});
    // `abortTask` waits for this very hook to return, so wait only until it has signalled the hook.
    await new Promise((resolve) => {
      if (this.signal?.aborted) return resolve(undefined);
      this.signal?.addEventListener("abort", resolve);
      this.#harness.abortTask(this.#api.taskId, this.#context).then(resolve, resolve);
    });
    throw new Error(reason);
  }
}
