import { mkdirSync, mkdtempDisposableSync, readdirSync, rmSync, statSync, utimes } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SchemacatError } from '../core/problem.ts';
import { computeSha256 } from '../io/hash.ts';

const LOCK_NAME_PATTERN = /^\.schemacat-build-(\w+)-(\d+)-/;
const HEARTBEAT_MS = 5000;
/** A lock expires this long after its last heartbeat. This covers a process on another host, and a reused pid. */
const STALE_LOCK_MS = 120_000;
const MAX_ATTEMPTS = 10;

export interface DirectoryLock extends Disposable {
  /** An empty directory inside the catalog, which is removed when the lock is released. */
  workspace: string;
}

const getHostId = (): string => computeSha256(hostname()).slice(0, 8);

function isProcessRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Returns the pid of a live lock in `directory` other than `ownName`, and removes the stale locks that it finds. */
function findLockHolder(directory: string, ownName: string): string | undefined {
  for (const name of readdirSync(directory)) {
    const [, hostId, pid] = LOCK_NAME_PATTERN.exec(name) ?? [];
    if (!pid || name === ownName) continue;
    const heartbeatMs = statSync(join(directory, name), { throwIfNoEntry: false })?.mtimeMs;
    if (heartbeatMs === undefined) continue;
    if (Date.now() - heartbeatMs < STALE_LOCK_MS && (hostId !== getHostId() || isProcessRunning(Number(pid))))
      return pid;
    rmSync(join(directory, name), { recursive: true, force: true, maxRetries: 3 });
  }
  return undefined;
}

/**
 * Locks `directory` for one build. Each build creates its lock before it looks for others, so two cannot both succeed.
 * The lock's name contains the pid, so the lock of a killed build is detected without waiting for it to expire.
 */
export async function lockDirectory(directory: string): Promise<DirectoryLock> {
  mkdirSync(directory, { recursive: true });
  for (let attempt = 1; ; attempt++) {
    const { path: workspace, remove } = mkdtempDisposableSync(
      join(directory, `.schemacat-build-${getHostId()}-${process.pid}-`),
    );
    const holderPid = findLockHolder(directory, basename(workspace));
    if (holderPid === undefined) {
      const heartbeat = setInterval(() => utimes(workspace, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref();
      return {
        workspace,
        [Symbol.dispose](): void {
          clearInterval(heartbeat);
          remove();
        },
      };
    }
    remove();
    if (attempt === MAX_ATTEMPTS)
      throw new SchemacatError(
        'catalog',
        `${directory} is locked by another build (process ${holderPid}); wait for it to finish`,
      );
    // Two builds that start simultaneously both back off. The jitter lets one of them acquire the lock.
    await sleep(20 + Math.random() * 200);
  }
}
