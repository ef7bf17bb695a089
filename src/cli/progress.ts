import { escapeControlCharacters } from '../core/text.ts';
import type { InputOptions } from '../validate/options.ts';

/** A shorter run shows no progress. */
const DELAY_MS = 1000;
const INTERVAL_MS = 200;
const ERASE_LINE = '\r\x1b[K';

/**
 * Runs `task` with the callbacks of a status line on `stream`, which is erased when `task` settles. If `stream` is not
 * a terminal, `task` gets no callbacks.
 */
export async function runWithProgress<T>(
  task: (callbacks: Pick<InputOptions, 'onStatus' | 'onProgress'>) => Promise<T>,
  stream: NodeJS.WriteStream = process.stderr,
): Promise<T> {
  if (!stream.isTTY || process.env.TERM === 'dumb') return task({});
  const startTime = performance.now();
  let nextDrawTime = startTime + DELAY_MS;
  // There is no status while standard input is read, which may be this terminal.
  let status: string | undefined;
  let isDrawn = false;
  const drawLine = (): void => {
    const now = performance.now();
    if (status === undefined || now < nextDrawTime) return;
    [nextDrawTime, isDrawn] = [now + INTERVAL_MS, true];
    // A line that wraps could not be erased.
    const text = `${status} (${Math.floor((now - startTime) / 1000)} s)`.slice(0, (stream.columns || 80) - 1);
    stream.write(ERASE_LINE + text);
  };
  const eraseLine = (): void => {
    if (isDrawn) stream.write(ERASE_LINE);
    isDrawn = false;
  };
  const timer = setInterval(drawLine, INTERVAL_MS);
  try {
    return await task({
      // The timer does not fire during synchronous work, so a new status draws too.
      onStatus(text) {
        status = text;
        drawLine();
      },
      onProgress(line) {
        eraseLine();
        stream.write(`${escapeControlCharacters(line)}\n`);
      },
    });
  } finally {
    clearInterval(timer);
    eraseLine();
  }
}
