/** Gives the network commands of git and helm the retries, the idle timeout and the typed errors of `downloadUrl`. */

import { setTimeout } from 'node:timers/promises';
import { SubprocessError } from './subprocess.ts';
import { getBackoffMs, MAX_RETRIES, UnreachableError } from './unreachable.ts';

const TRANSIENT_STATUS = /(?:5\d\d|408|429)\b/.source;

/** How git (with curl or ssh) and helm (with Go's `net`) report a failure that a retry may fix. */
const TRANSIENT_FAILURE = new RegExp(
  [
    `(?:returned error:|HTTP|status code:?|CONNECT tunnel failed, response| :) ${TRANSIENT_STATUS}`,
    '": (?:Service Unavailable|Bad Gateway|Gateway Timeout|EOF)',
    'connection (?:was )?reset|empty reply from server|early EOF|unexpected (?:EOF|disconnect)|transfer closed with',
    'connection was non-properly terminated|connection closed by remote host|temporary failure in name resolution',
  ].join('|'),
  'i',
);
const CONNECTION_FAILURE =
  /dial tcp|(?:could not|couldn't|failed to|unable to) (?:resolve|connect|look up)|ssh: connect to/i;
const TIMEOUT = /operation too slow|timed out|(?:i\/o|handshake) timeout|deadline exceeded|Client\.Timeout/i;

/** Calls `runProgram`, and again after a transient failure. Throws an `UnreachableError` if the server never answers. */
export async function runWithRetries<T>(runProgram: () => Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  for (let attemptCount = 1; ; attemptCount++) {
    try {
      return await runProgram();
    } catch (error) {
      if (!(error instanceof SubprocessError)) throw error;
      const { message, stderr } = error;
      if (TIMEOUT.test(stderr)) throw new UnreachableError(message, { isTimeout: true });
      if (CONNECTION_FAILURE.test(stderr)) throw new UnreachableError(message);
      if (!TRANSIENT_FAILURE.test(stderr)) throw error;
      if (attemptCount > MAX_RETRIES) throw new UnreachableError(message);
    }
    await setTimeout(getBackoffMs(attemptCount), undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}
