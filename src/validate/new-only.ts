/** Subtracts the result of an old revision from the current one. */

import type { Finding, ValidateResult } from '../core/manifest/result.ts';
import type { Problem } from '../core/problem.ts';

/**
 * Returns the entries of `current` that `previous` does not have. Each old entry accounts for one current entry with its
 * key, so the same fault in a second object of that name is new. Entries in the same file are paired first.
 */
function subtractEntries<Entry extends { file?: string }>(
  current: Entry[],
  previous: Entry[],
  getKey: (entry: Entry) => string,
): Entry[] {
  let [remaining, unpaired] = [current, previous];
  for (const getPairKey of [(entry: Entry) => `${entry.file}\n${getKey(entry)}`, getKey]) {
    const groups = Map.groupBy(unpaired, getPairKey);
    remaining = remaining.filter((entry) => !groups.get(getPairKey(entry))?.pop());
    unpaired = [...groups.values()].flat();
  }
  return remaining;
}

const getFindingKey = ({ resource, path, code }: Finding<string>): string => JSON.stringify([resource, path, code]);

/** A problem has no resource or path, so its key is its message without the location. */
function getProblemKey({ code, message, file, line }: Problem): string {
  return code + (file ? message.replace(`${file}:${line}`, '').replaceAll(file, '') : message);
}

/** `formatFile` maps the name of a standalone file in `previous` to its current name. */
export function keepNewEntries(
  current: ValidateResult,
  previous: ValidateResult,
  formatFile: (name: string) => string,
  unchangedRoots: number,
): ValidateResult {
  const subtractFindings = <Code extends string>(
    entries: Finding<Code>[],
    oldEntries: Finding<Code>[],
  ): Finding<Code>[] =>
    subtractEntries(
      entries,
      oldEntries.map((entry) => ({ ...entry, file: formatFile(entry.file) })),
      getFindingKey,
    );
  // A catalog that is unreachable must not pass as an older finding.
  const findings = subtractFindings(
    current.findings,
    previous.findings.filter(({ code }) => code !== 'unusable-schema'),
  );
  const warnings = subtractFindings(current.warnings, previous.warnings);
  const unchecked = subtractFindings(current.unchecked, previous.unchecked);
  // A problem that is in no file, such as a missing program, fails both sides because it is a fault of this run.
  const oldProblems = previous.problems.filter(({ file }) => file !== undefined);
  const problems = subtractEntries(current.problems, oldProblems, getProblemKey);
  const older = {
    findings: current.findings.length - findings.length,
    warnings: current.warnings.length - warnings.length,
    problems: current.problems.length - problems.length,
    unchecked: current.unchecked.length - unchecked.length,
    unchangedRoots,
  };
  // A note about a file starts with its name and, optionally, a line.
  const getNoteKey = (note: string): string => note.replace(/^([^:]*)(:\d+)?/, (_, name) => formatFile(name));
  const oldNotes = new Set(previous.notes.map(getNoteKey));
  const notes = current.notes.filter((note) => !oldNotes.has(getNoteKey(note)));
  return { ...current, findings, warnings, problems, unchecked, notes, older };
}
