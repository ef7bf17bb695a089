import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { readFileSync } from 'node:fs';

const POLLS_PER_TIMEOUT = 60;

/** Returns the KiB that process `pid` has read from files and sockets, or undefined without Linux's `/proc`. */
function getKibibytesRead(pid: number | undefined): number | undefined {
  try {
    return Math.floor(parseInt(readFileSync(`/proc/${pid}/io`, 'latin1').slice('rchar:'.length), 10) / 1024);
  } catch {
    return undefined;
  }
}

/** Calls `onTimeout` once `child` has neither written to stderr nor read any data for `timeoutMs`. */
export function startIdleTimer(
  child: ChildProcessWithoutNullStreams,
  timeoutMs: number,
  onTimeout: () => void,
): Disposable {
  const timer = setTimeout(onTimeout, timeoutMs);
  child.stderr.on('data', () => timer.refresh());
  let previousCount: number | undefined;
  const poller = setInterval(() => {
    const count = getKibibytesRead(child.pid);
    if (count !== previousCount) timer.refresh();
    previousCount = count;
  }, timeoutMs / POLLS_PER_TIMEOUT);
  return { [Symbol.dispose]: () => [timer, poller].forEach(clearTimeout) };
}
