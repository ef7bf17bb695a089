// Preloaded into the CLI. Write or rename number FAULT_STEP fails with ENOSPC, or with SIGKILL if FAULT names that.
// With FAULT_REMOVAL_UNDER, the steps are instead the removals of paths that contain its value.
const fs = require('node:fs');

const removalPath = process.env.FAULT_REMOVAL_UNDER;
let callCount = 0;
for (const name of removalPath ? ['rmSync'] : ['writeFileSync', 'renameSync']) {
  const original = fs[name];
  fs[name] = (path, data, ...rest) => {
    if (!String(path).includes(removalPath ?? '') || ++callCount !== Number(process.env.FAULT_STEP))
      return original(path, data, ...rest);
    if (name === 'writeFileSync') original(path, data.slice(0, 10));
    if (process.env.FAULT === 'SIGKILL') process.kill(process.pid, 'SIGKILL');
    // Node's error has a `path` for a failed rename, but not for a failed write.
    const errorFields = name === 'renameSync' ? { path } : {};
    throw Object.assign(new Error(`ENOSPC: no space left on device ${errorFields.path ?? ''}`), {
      code: 'ENOSPC',
      syscall: name,
      ...errorFields,
    });
  };
}
