/** Warnings about an API version: it is deprecated, or disabled by default. */

import type { Definition } from '../definition/definition.ts';
import { describeKind, formatApiVersion } from '../definition/definition.ts';
import type { FieldFinding, WarningCode } from '../finding.ts';

/** Alpha APIs and betas added after 1.23 are disabled by default. Since 1.30, only these have an enabled beta. */
const DEFAULT_ENABLED_BETA_GROUPS = ['flowcontrol.apiserver.k8s.io'];

export function getVersionWarnings(definition: Definition): FieldFinding<WarningCode>[] {
  const { dialect, group, version, deprecated, deprecationWarning, schema } = definition;
  const warnings: FieldFinding<WarningCode>[] = [];
  const addWarning = (code: WarningCode, message: string): void =>
    void warnings.push({ path: ['apiVersion'], code, message });
  if (deprecated) addWarning('deprecated', deprecationWarning || `${describeKind(definition)} is deprecated`);
  if (dialect !== 'built-in') return warnings;

  const notice = /Deprecated: (This API is deprecated.*)/.exec(String(schema?.description))?.[1];
  if (notice) addWarning('deprecated', notice);
  if (version.includes('alpha') || (version.includes('beta') && !DEFAULT_ENABLED_BETA_GROUPS.includes(group))) {
    addWarning(
      'off-by-default',
      `${formatApiVersion(definition)} is off by default; a cluster serves it only with --runtime-config`,
    );
  }
  return warnings;
}
