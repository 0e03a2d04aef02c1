/** The parts of OpenCode's plugin interface that the bridge uses. */

export interface Part {
  type: string;
  id?: string;
  sessionID: string;
  messageID: string;
  text?: string;
  prompt?: string;
  synthetic?: boolean;
  reason?: string;
  tool?: string;
  callID?: string;
  metadata?: { providerExecuted?: boolean };
  state?: { status: string; input?: unknown; error?: string };
}

export interface UserMessage {
  id: string;
  agent?: string;
  model?: { providerID: string; modelID: string; variant?: string };
  system?: string;
  format?: unknown;
}

export interface HostEvent {
  type: string;
  properties: {
    sessionID?: string;
    part?: Part;
    info?: { id: string; parentID?: string; summary?: unknown };
    error?: { name: string; data?: { message?: string } };
    id?: string;
    requestID?: string;
    permission?: string;
    patterns?: string[];
    questions?: { question: string }[];
  };
}

export interface ToolUse {
  tool: string;
  sessionID: string;
  callID: string;
  args?: unknown;
}

export interface ToolOutput {
  output?: string;
  content?: { type: string; text?: string }[];
  metadata?: { exit?: number | null; truncated?: boolean; answers?: unknown };
}

type Route<Data = unknown> = (request: { path?: { id: string }; body?: object }) => Promise<{ data?: Data }>;

export interface Host {
  directory: string;
  client: {
    session: { get: Route<{ parentID?: string }>; prompt: Route; abort: Route };
    tui: { showToast: Route };
  };
}
