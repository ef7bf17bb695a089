/**
 * Keeps the output of kustomize and helm between runs. An output may contain a Secret, so it is encrypted with a key that
 * is derived from its input: only someone who has the input can read it, and a damaged entry fails to decrypt.
 */

import { createCipheriv, createDecipheriv, hash, randomBytes, randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { LIMITS } from '../core/limits.ts';
import { createPromiseCache } from '../core/memo.ts';
import { getCacheDirectory } from '../fetch/cache-store.ts';
import { findProgram } from '../io/subprocess.ts';
import { type CachedProgram, type OutputCache, runRenderer } from './context.ts';

const CIPHER = 'aes-256-gcm';
const IV_LENGTH = 12;
const HEADER_LENGTH = IV_LENGTH + 16;

const VERSION_ARGUMENTS = { kustomize: ['version'], kubectl: ['version', '--client'], helm: ['version'] };

/** The renderings in progress, by entry path. The two sides of a comparison ask for the same ones at the same time. */
const pendingOutputs = new Map<string, Promise<Buffer>>();

/** A wrapper script can change the output but not the version, and a version manager's shim the version but not its file. */
async function identifyProgram(program: CachedProgram, signal?: AbortSignal): Promise<string> {
  const path = findProgram(program) ?? program;
  const { size, mtimeMs } = statSync(path);
  return [path, size, mtimeMs, await runRenderer(program, VERSION_ARGUMENTS[program], { signal })].join();
}

function readEntry(path: string, key: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(path);
    const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_LENGTH));
    decipher.setAuthTag(bytes.subarray(IV_LENGTH, HEADER_LENGTH));
    const output = zstdDecompressSync(
      Buffer.concat([decipher.update(bytes.subarray(HEADER_LENGTH)), decipher.final()]),
    );
    // Eviction goes by this time.
    utimesSync(path, new Date(), new Date());
    return output;
  } catch {
    return undefined;
  }
}

function encryptEntry(output: Buffer, key: Buffer): Buffer {
  const iv = randomBytes(IV_LENGTH);
  const cipher = createCipheriv(CIPHER, key, iv);
  const ciphertext = Buffer.concat([cipher.update(zstdCompressSync(output)), cipher.final()]);
  return Buffer.concat([iv, cipher.getAuthTag(), ciphertext]);
}

/** The cache as one run uses it. Disposing it evicts the least recently used entries past `maxBytes`. */
export class RenderCache implements OutputCache, Disposable {
  private readonly directory = join(getCacheDirectory(), 'renders');
  private readonly versions = createPromiseCache();
  private readonly signal: AbortSignal | undefined;
  private readonly maxBytes: number;
  private hasWritten = false;

  constructor(signal?: AbortSignal, maxBytes: number = LIMITS.renderCacheBytes) {
    this.signal = signal;
    this.maxBytes = maxBytes;
  }

  /** A failure is not stored. */
  async getOutput(program: CachedProgram, input: string, render: () => Promise<Buffer>): Promise<Buffer> {
    const version = await this.versions(program, () => identifyProgram(program, this.signal).catch(() => undefined));
    if (!version) return render();
    const key = hash('sha256', `${version}\0${input}`, 'buffer');
    const path = join(this.directory, hash('sha256', key));
    // Another caller's failure names that caller's files, or is its interruption.
    const output = pendingOutputs.has(path)
      ? await pendingOutputs.get(path)?.catch(() => undefined)
      : readEntry(path, key);
    if (output) return output;
    const rendering = render();
    pendingOutputs.set(path, rendering);
    try {
      this.writeEntry(path, encryptEntry(await rendering, key));
      return rendering;
    } finally {
      pendingOutputs.delete(path);
    }
  }

  private writeEntry(path: string, bytes: Buffer): void {
    const stagedPath = `${path}.${randomUUID()}`;
    try {
      mkdirSync(this.directory, { recursive: true, mode: 0o700 });
      this.hasWritten = true;
      writeFileSync(stagedPath, bytes, { mode: 0o600 });
      renameSync(stagedPath, path);
    } catch {
      // A cache that cannot be written only makes the next run slower.
    }
  }

  [Symbol.dispose](): void {
    if (!this.hasWritten) return;
    try {
      const entries = readdirSync(this.directory).map((name) => {
        const path = join(this.directory, name);
        return { path, size: 0, mtimeMs: 0, ...statSync(path, { throwIfNoEntry: false }) };
      });
      let totalBytes = 0;
      for (const { path, size } of entries.sort((left, right) => right.mtimeMs - left.mtimeMs)) {
        totalBytes += size;
        if (totalBytes > this.maxBytes) rmSync(path, { force: true });
      }
    } catch {
      // The directory may be deleted at any time.
    }
  }
}
