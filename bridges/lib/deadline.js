/** Time limits. */

export const TIMEOUT_MS = 120_000;

/**
 * Runs `work` with a signal that fires when `signal` does or when the time is up, and then rejects with the reason.
 * @template T
 * @param {number} timeoutMs May be Infinity.
 * @param {AbortSignal | undefined} signal
 * @param {(signal: AbortSignal) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function within(timeoutMs, signal, work) {
  const clock = new AbortController();
  const late = () => clock.abort(new Error(`it timed out, with no answer in ${timeoutMs / 1000} s`));
  const timer = setTimeout(late, Math.min(timeoutMs, 2 ** 31 - 1)); // A longer timer would fire at once.
  const either = signal ? AbortSignal.any([signal, clock.signal]) : clock.signal;
  try {
    return await work(either);
  } catch (error) {
    throw either.aborted ? either.reason : error;
  } finally {
    clearTimeout(timer);
  }
}
