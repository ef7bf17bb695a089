import { checkFileSize } from '../core/limits.ts';

/** Reads `stream` to its end. Throws an error that mentions `name` once it exceeds the file size limit. */
export async function readStream(stream: AsyncIterable<Uint8Array>, name: string): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkFileSize(size, name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
