import type { Extension, Harness } from "@earendil-works/pi-durable";
import type { DaemonOptions } from "./lib/options.js";

export interface DurableOptions extends DaemonOptions {
  /** Names the storage, and stays the same when it is reopened. Its path will do. */
  sessionId: string;
  /** For conversations that have no `cwd` of their own. */
  cwd: string;
  /** A function, as a rule, because the extension is installed before the harness is opened. */
  harness: Harness | (() => Harness | Promise<Harness>);
}

/** A Durable extension, named `foreman`, that supervises each conversation that selects it. */
export function createForemanDurable(options: DurableOptions): Extension;
