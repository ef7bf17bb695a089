/** Validates a CustomResourceDefinition, like `ValidateCustomResourceDefinition`. */

import { extractCrdDefinitions } from '../../definition/crd.ts';
import type { FieldFinding } from '../../finding.ts';
import type { Json, JsonObject } from '../../json.ts';
import { asList, asObject, isObject } from '../../json.ts';
import { PatternLimitError } from '../../pattern/matcher.ts';
import { parseRequestUri } from '../../pattern/url.ts';
import { getValueByPath } from '../../pointer.ts';
import { toProblem } from '../../problem.ts';
import type { Reporter, RuleOptions } from './context.ts';
import { prefixReporter } from './context.ts';
import { checkSchema } from './schema.ts';
import { checkUpdate, getSchema, hasUnchangedSchema, listExpressions, listVersions } from './update.ts';

const APPROVAL_ANNOTATION = 'api-approved.kubernetes.io';
const isLabel = (name: Json | undefined): boolean =>
  typeof name === 'string' && /^[a-z]([-a-z\d]{0,61}[a-z\d])?$/.test(name);

function checkNaming(crd: JsonObject, report: Reporter): void {
  const [metadata, spec] = [asObject(crd.metadata), asObject(crd.spec)];
  const { plural, singular, shortNames, categories, kind, listKind } = asObject(spec.names);
  if (!plural) report(['spec', 'names', 'plural'], 'required field is missing');
  else if (metadata.name !== `${plural}.${spec.group}`)
    report(['metadata', 'name'], `must be ${plural}.${spec.group} (<spec.names.plural>.<spec.group>)`);
  for (const [key, names] of Object.entries({ plural, singular, shortNames, categories })) {
    if (!asList(names || undefined).every(isLabel))
      report(['spec', 'names', key], 'must be a lower-case DNS label that starts with a letter');
  }
  if (listKind === kind) report(['spec', 'names', 'listKind'], 'must differ from kind');
  if (!String(spec.group).includes('.')) report(['spec', 'group'], 'must be a domain with at least one dot');
  const approval = String(asObject(metadata.annotations)[APPROVAL_ANNOTATION]);
  if (
    /(^|\.)(k8s|kubernetes)\.io$/.test(String(spec.group)) &&
    !approval.startsWith('unapproved') &&
    !parseRequestUri(approval)?.host
  ) {
    report(
      ['spec', 'group'],
      `is reserved by Kubernetes and requires the annotation ${APPROVAL_ANNOTATION} with a URL or "unapproved"`,
    );
  }
}

function checkConversion({ strategy, webhook }: JsonObject, report: Reporter): void {
  const { clientConfig, conversionReviewVersions: versions } = asObject(webhook);
  const { url, service } = asObject(clientConfig);
  if (strategy !== 'Webhook') {
    if (strategy !== 'None') report(['strategy'], 'must be one of "None", "Webhook"');
    else if (clientConfig || asList(versions).length > 0)
      report(['webhook'], 'can be set only when strategy is Webhook');
    return;
  }
  if (Boolean(url) === Boolean(service)) report(['webhook', 'clientConfig'], 'must set exactly one of url, service');
  if (service && !(asObject(service).name && asObject(service).namespace))
    report(['webhook', 'clientConfig', 'service'], 'must set name and namespace');
  if (!asList(versions).some((version) => version === 'v1' || version === 'v1beta1')) {
    report(['webhook', 'conversionReviewVersions'], 'must include v1 or v1beta1');
  }
}

const COLUMN_TYPES = ['integer', 'number', 'string', 'boolean', 'date'];

function checkVersion(version: JsonObject, options: RuleOptions, report: Reporter): void {
  const schema = getSchema(version);
  if (isObject(schema))
    checkSchema(
      schema,
      isObject(getValueByPath(version, ['subresources', 'status'])),
      options,
      prefixReporter(report, 'schema', 'openAPIV3Schema'),
    );
  else report(['schema', 'openAPIV3Schema'], 'required field is missing');
  if (version.deprecationWarning && !version.deprecated)
    report(['deprecationWarning'], 'can be set only when deprecated is true');
  for (const [index, column] of asList(version.additionalPrinterColumns).entries()) {
    const { name, type, jsonPath } = asObject(column);
    if (!name || !COLUMN_TYPES.includes(String(type)) || !String(jsonPath).startsWith('.')) {
      report(
        ['additionalPrinterColumns', index],
        `must have a name, a jsonPath that starts with '.', and one of the types ${COLUMN_TYPES.join(', ')}`,
      );
    }
  }
  const scale = getValueByPath(version, ['subresources', 'scale']);
  for (const section of isObject(scale) ? ['spec', 'status'] : []) {
    const key = `${section}ReplicasPath`;
    if (!String(asObject(scale)[key]).startsWith(`.${section}.`))
      report(['subresources', 'scale', key], `must be a path under .${section}`);
  }
}

/** Returns the findings for which Kubernetes minor version `release` would reject `crd`, as an update of `old` if given. */
export function checkCrd(crd: JsonObject, old?: JsonObject, release?: number): FieldFinding[] {
  const findings: FieldFinding[] = [];
  const report: Reporter = (path, message) =>
    void findings.push({ path, code: message.startsWith('required') ? 'required' : 'value', message });
  if (crd.apiVersion !== 'apiextensions.k8s.io/v1') {
    report(['apiVersion'], 'must be "apiextensions.k8s.io/v1"; v1beta1 was removed in Kubernetes 1.22');
    return findings;
  }
  try {
    // Throws for a malformed CRD. It skips versions that are not served, which are still validated below.
    extractCrdDefinitions(crd);
    const spec = asObject(crd.spec);
    const versions = listVersions(crd);
    checkNaming(crd, report);
    if (spec.scope !== 'Namespaced' && spec.scope !== 'Cluster')
      report(['spec', 'scope'], 'must be one of "Cluster", "Namespaced"');
    if (spec.preserveUnknownFields)
      report(
        ['spec', 'preserveUnknownFields'],
        'must be false; use x-kubernetes-preserve-unknown-fields in the schema',
      );
    if (versions.filter(({ storage }) => storage).length !== 1)
      report(['spec', 'versions'], 'must have exactly one version with `storage: true`');
    if (new Set(versions.map(({ name }) => name)).size < versions.length)
      report(['spec', 'versions'], 'must have unique names');
    if (isObject(spec.conversion)) checkConversion(spec.conversion, prefixReporter(report, 'spec', 'conversion'));
    if (old) checkUpdate(crd, old, report);
    const storedExpressions = new Set(old && listExpressions(old));
    for (const [index, version] of versions.entries()) {
      const isSchemaUnchanged = old !== undefined && hasUnchangedSchema(crd, old, version);
      checkVersion(
        version,
        { release, storedExpressions, isSchemaUnchanged },
        prefixReporter(report, 'spec', 'versions', index),
      );
    }
  } catch (error) {
    if (error instanceof PatternLimitError) throw error;
    report([], toProblem(error).message);
  }
  return findings;
}
