import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import type { BridgeOptions } from "./lib/options.js";

export type { BridgeOptions };

/** A Pi extension that puts the session under foreman's supervision. */
export function createForemanPi(options?: BridgeOptions): (pi: ExtensionAPI) => void;

declare const extension: ReturnType<typeof createForemanPi>;
export default extension;
