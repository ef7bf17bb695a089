// npm's `prepare` script. pre-commit installs with `npm install --global --install-links git+URL`, which runs it in a
// clone whose dependencies are not installed.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

/** Output goes to stderr, because `npm pack` prints the tarball's name to stdout. */
function runCommand(command: string): void {
  execSync(command, { stdio: ['ignore', process.stderr, 'inherit'] });
}

if (!existsSync('node_modules/esbuild')) runCommand('npm ci --global=false --include=dev --ignore-scripts');
runCommand('npm run build --global=false');
