export interface BridgeOptions {
  /**
   * The `foreman` executable, and any arguments that go before ours. No shell reads it.
   * By default, the one that was installed with the bridge.
   */
  command?: string | readonly string[];
  /** By default FOREMAN_DATA_DIR, else ~/.foreman. */
  dataDir?: string;
  /** How long one answer may take. By default two minutes, and ten at a finish. */
  timeoutMs?: number;
}

export interface DaemonOptions extends BridgeOptions {
  /** By default, the socket of the data directory. */
  socketPath?: string;
}
