/** Generates a string from a pattern. It ignores assertions, so the caller must test the result. */

const TOKEN =
  /\(\?(?:P?<\w+>|[a-z]*:)|\[\^?\]?(?:\\.|[^\]\\])*\]|\\[pPxu]\{\w+\}|\\x\w\w|\\.|\{\d+(?:,\d*)?\}\??|[*+?]\??|./gsu;
const QUANTIFIER = /^(?:[*+?]|\{(\d+))/;
const ASSERTION = /^([$^]|\\[bB])$/;

/** In order of preference. */
const CHARACTERS = [
  ...'abcdefghijklmnopqrstuvwxyz1023456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:@ !"#$%&\'()*+,;<=>?[\\]^`{|}~',
];

export const MAX_SAMPLE_LENGTH = 1024;

function createAtomSample(atom: string): string {
  if (ASSERTION.test(atom)) return '';
  if (!/^[.[\\]/.test(atom)) return atom;
  const matcher = new RegExp(atom, 'u');
  return CHARACTERS.find((character) => matcher.test(character)) ?? '';
}

/** `pattern` must be portable. Takes the first alternative of each group, and repeats `+` and `*` `repeatCount` times. */
export function createPatternSample(pattern: string, repeatCount: number): string {
  /** Each open group has the samples of the atoms of its first alternative. */
  const groups = [{ atoms: [] as string[], isComplete: false }];
  for (const [token] of pattern.matchAll(TOKEN)) {
    const group = groups.at(-1) as (typeof groups)[0];
    const quantifier = QUANTIFIER.exec(token);
    if (token.startsWith('(')) groups.push({ atoms: [], isComplete: false });
    else if (token === ')' && groups.length > 1) {
      groups.pop();
      const parent = groups.at(-1) as typeof group;
      if (!parent.isComplete) parent.atoms.push(group.atoms.join(''));
    } else if (token === '|') group.isComplete = true;
    else if (group.isComplete) continue;
    else if (quantifier) {
      const count = Number(quantifier[1] ?? (token[0] === '?' ? 0 : Math.max(repeatCount, Number(token[0] === '+'))));
      group.atoms.push(
        (group.atoms.pop() ?? '').repeat(Math.min(count, MAX_SAMPLE_LENGTH)).slice(0, MAX_SAMPLE_LENGTH),
      );
    } else group.atoms.push(createAtomSample(token));
  }
  return groups[0]?.atoms.join('') ?? '';
}
