import { InvalidArgumentError, Option } from 'commander';

export function parsePositiveInteger(text: string): number {
  if (!/^[1-9]\d{0,5}$/.test(text)) throw new InvalidArgumentError('Expected an integer from 1 to 999999.');
  return Number(text);
}

export const collectValues = (value: string, previous: string[] = []): string[] => [...previous, value];

export const createThreadsOption = (): Option =>
  new Option('--threads <count>', 'conversion threads (default: one per core, up to 4)').argParser(
    parsePositiveInteger,
  );

export const createGroupOption = (): Option =>
  new Option('--group <group>', 'the API group of the kinds in an OpenAPI document that does not declare one');
