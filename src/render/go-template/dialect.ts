/** How a controller's Go templates differ from helm's. */

export interface Dialect {
  delimiters: readonly [string, string];
  /** How a template names its data: `.`, or a function. */
  dataName: string;
  /** Go's `missingkey` option. */
  missingKey: 'default' | 'zero' | 'error';
  /** The functions that helm has and the controller lacks. */
  undefinedFunctions: readonly string[];
  /** The template of `FUNCTION_TEMPLATES` that replaces each function of the controller. */
  functionTemplates: Readonly<Record<string, string>>;
  /** Returns true if `fields` lead to a Go `map[string]string`, in which the zero value is an empty string. */
  isStringMap?(fields: string[]): boolean;
}

/** helm adds these to sprig, and neither controller has them. Both also remove `getHostByName`. */
export const HELM_ONLY_FUNCTIONS: readonly string[] = `include required lookup toToml mustToToml fromToml toYamlPretty
  fromJsonArray toPrettyRawJson mustToPrettyRawJson mustToDuration durationSeconds durationMilliseconds
  durationMicroseconds durationNanoseconds durationMinutes durationHours durationDays durationWeeks durationRoundTo
  durationTruncateTo getHostByName`.split(/\s+/);

/** sprig's functions that read the clock or a random source. */
export const VOLATILE_FUNCTION: RegExp =
  /^(now|ago|rand[A-Z]\w+|uuidv4|shuffle|bcrypt|htpasswd|encryptAES|gen(PrivateKey|CA\w*|\w*SignedCert\w*))$/;
