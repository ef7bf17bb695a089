// Preloaded into a measured process. On exit, writes the peak resident memory of all its threads, in bytes, to a file.
import { writeFileSync } from 'node:fs';

process.on('exit', () =>
  writeFileSync(process.env.PEAK_MEMORY_FILE as string, String(process.resourceUsage().maxRSS * 1024)),
);
