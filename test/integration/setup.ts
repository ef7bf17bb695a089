import { startApiServer } from '../support/api-server.ts';

/** Starts the API server that all integration tests share, and returns its teardown function. */
export default async function startSharedApiServer({ provide }) {
  const { access, stop } = await startApiServer();
  provide('apiServer', access);
  return stop;
}
