/** The grammars of Kubernetes' names and labels, which ObjectMeta and the fields of built-in kinds share. */

import { DNS_SUBDOMAIN, LABEL_TOKEN } from './grammars.ts';

/** Constraints on a string. Each pattern is portable. */
export type Grammar = {
  pattern: string;
  /** The error message for a string that fails `pattern`. It starts with "must". */
  message: string;
  maxLength?: number;
  /** A pattern that the string must not match. `message` describes a match, and is shown with "must not". */
  excluded?: [pattern: string, message: string];
  /** The exact pattern, if kubeconform would take too long to compile it and `pattern` is a more permissive one. */
  inFull?: string;
};

const LABEL_TOKEN_DESCRIPTION = "letters, digits, '-', '_' and '.', with a letter or digit at each end";

/** `IsQualifiedName`. Go is slow to compile `{1,253}` inside a larger pattern, so `excluded` checks the lengths. */
const buildQualifiedNameGrammar = (prefix: string): Grammar => ({
  pattern: `^(${prefix}/)?${LABEL_TOKEN}$`,
  message: `must be an optional DNS subdomain and '/', then ${LABEL_TOKEN_DESCRIPTION}`,
  excluded: ['[^/]{64}$|[^/]{254}', 'must have over 63 characters, or 253 in its prefix'],
});

/** A case-insensitive DNS subdomain. */
export const ANY_CASE_SUBDOMAIN: string = DNS_SUBDOMAIN.replaceAll('a-z', 'A-Za-z');

export const LABEL_KEY: Grammar = buildQualifiedNameGrammar(DNS_SUBDOMAIN);
export const ANNOTATION_KEY: Grammar = buildQualifiedNameGrammar(ANY_CASE_SUBDOMAIN);
export const LABEL_VALUE: Grammar = {
  pattern: `^(${LABEL_TOKEN})?$`,
  message: `must be ${LABEL_TOKEN_DESCRIPTION}`,
  maxLength: 63,
};

export const ANNOTATION_BYTES: number = 256 * 1024;
