import type { Json } from '../json.ts';

/** Formats `value` as YAML. A string is quoted if it could parse as another type. */
export function formatYamlValue(value: Json): string {
  const isPlain =
    typeof value === 'string' &&
    /^[A-Za-z/][\w./-]*$/.test(value) &&
    !/^(true|false|null|yes|no|on|off|y|n)$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}
