import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Tests run the CLI, the workers and the site from dist/, so it is rebuilt first. They get a cache of their own. */
export default function setUpTests() {
  execFileSync(process.execPath, ['scripts/build.ts'], { stdio: 'inherit' });
  const cacheHome = mkdtempDisposableSync(join(tmpdir(), 'schemacat-test-cache-'));
  process.env.XDG_CACHE_HOME = cacheHome.path;
  return () => cacheHome.remove();
}
