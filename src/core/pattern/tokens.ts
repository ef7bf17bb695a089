const TOKEN = /\[(?:\\.|[^\\\]])*\]|\\[pP]\{\w+\}|\\x..|\\.|\(\?:|\{[\d,]+\}|./gsu;

/** Splits a portable pattern into classes, escapes, group openers, counted quantifiers and single characters. */
export const tokenizePattern = (pattern: string): string[] => pattern.match(TOKEN) ?? [];
