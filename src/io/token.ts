import { SchemacatError } from '../core/problem.ts';

/** Returns an `authorization` header for the bearer token in the environment variable named `variable`. */
export function createBearerHeader(variable: string): Record<string, string> {
  const token = process.env[variable]?.trim();
  if (!token) throw new SchemacatError('source', `the environment variable ${variable} is not set`);
  if (/[^ -~]/.test(token)) throw new SchemacatError('source', `the token in ${variable} must be one line of ASCII`);
  return { authorization: `Bearer ${token}` };
}
