import { statSync } from 'node:fs';
import { checkFileSize } from '../core/limits.ts';
import { decodeText } from '../core/yaml/decode.ts';
import type { Section } from '../core/yaml/split.ts';
import { readFile } from '../io/files.ts';

/** One file to read. It is plain data, so that it can be sent to a worker thread. */
export interface Input {
  /** The name used in messages and the index. It contains no credential. */
  name: string;
  /** A local file, or in-memory bytes. With `line`, the bytes are the part of the file that starts at that line. */
  content: { path: string } | { bytes: Uint8Array; line?: number };
  /** Confines an OpenAPI document's external `$ref`s. Without it, they are rejected. */
  refScope?: RefScope;
  /** True for a local file that is itself an argument, as opposed to one found in a directory. */
  isExplicitArgument?: boolean;
  /** The decoded file, if it has already been read. */
  text?: string;
}

/** Allows files under `directory`, or URLs with the origin of `url`. `path` or `url` is the base of relative `$ref`s. */
export type RefScope = { directory: string; path: string } | { url: string; headers?: Record<string, string> };

export function getInputSize({ content }: Input): number {
  if ('path' in content) return statSync(content.path, { throwIfNoEntry: false })?.size ?? 0;
  return content.bytes.length;
}

export function readInput(input: Input): Section {
  const { name, content, text } = input;
  if (text !== undefined) return { text, line: 1 };
  checkFileSize(getInputSize(input), name);
  const { bytes, line = 1 } = 'path' in content ? { bytes: readFile(content.path) } : content;
  return { text: decodeText(bytes, name), line };
}
