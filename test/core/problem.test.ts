import { expect, test } from 'vitest';
import { ignoreExpectedError, SchemacatError, toProblem } from '../../src/core/problem.ts';

test('an unexpected error becomes an internal problem that names its input', () => {
  expect(toProblem(new TypeError('x is not iterable'), 'a.yaml')).toEqual({
    code: 'internal',
    message: expect.stringMatching(/^a\.yaml: a bug in schemacat.*x is not iterable$/),
  });
});

test('a thrown value of any type becomes a problem', () => {
  expect([new Error('a'), new SyntaxError('a'), 'a'].map((error) => toProblem(error).code)).toEqual(
    Array(3).fill('internal'),
  );
});

test('an AbortError is rethrown', () => {
  const { reason } = AbortSignal.abort();
  expect(() => toProblem(reason)).toThrow(reason);
});

test('ignoreExpectedError suppresses an expected error and rethrows a bug', async () => {
  expect(await ignoreExpectedError(Promise.reject(new SchemacatError('source', 'gone')))).toBeUndefined();
  await expect(ignoreExpectedError(Promise.reject(new TypeError('a bug')))).rejects.toThrow('a bug');
});
