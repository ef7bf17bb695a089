/**
 * Runs `task` with a signal that a termination signal aborts. That is re-raised once `task` has settled, so
 * that it can stop its child processes and remove its temporary directories first.
 */
export async function runInterruptible<T>(task: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const signalNames = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
  let receivedSignal: NodeJS.Signals | undefined;
  const handleSignal = (name: NodeJS.Signals): void => {
    receivedSignal = name;
    controller.abort();
  };
  for (const name of signalNames) process.once(name, handleSignal);
  try {
    return await task(controller.signal);
  } finally {
    for (const name of signalNames) process.off(name, handleSignal);
    if (receivedSignal) process.kill(process.pid, receivedSignal);
  }
}
