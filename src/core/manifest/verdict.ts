/** Selects the schema of a resource, and gives the server's verdict or the reason for skipping it. */

import { checkApply } from '../apply/check.ts';
import { isCrd } from '../definition/crd.ts';
import { describeKind, type GroupVersionKind } from '../definition/definition.ts';
import type { FieldFinding, Verdict } from '../finding.ts';
import type { JsonObject } from '../json.ts';
import { formatPath } from '../path.ts';
import { PatternLimitError } from '../pattern/matcher.ts';
import { findPlaceholderPaths, hasPlaceholder, isPlaceholderArtifact } from '../resource/placeholders.ts';
import { getGroupVersionKind, type Resource } from '../resource/resource.ts';
import { isEncrypted } from '../resource/sops.ts';
import { checkCrd } from '../server/crd/definition.ts';
import { checkExpressions } from '../server/expressions.ts';
import { checkHeader } from './find.ts';
import { isIstioProfile, isToolConfig } from './other-tools.ts';
import type { KindChecker } from './provider.ts';
import type { SchemaStore } from './store.ts';

export interface VerdictOptions {
  store: SchemaStore;
  ignoreMissingSchemas: boolean;
  /** Returns true if the user excluded the kind with `skip`. */
  isSkipped(id: GroupVersionKind): boolean;
  /** Returns the stored object that `resource` replaces, if it is an update. */
  findOldObject?(resource: Resource): JsonObject | undefined;
  /** An update is also checked as a create, so that a fault that the server ratchets is reported. */
  reportsRatcheted?: boolean;
  /** Verdicts on creates, by object. Several roots often share one rendered object. */
  verdictCache?: WeakMap<JsonObject, { checker: KindChecker; verdict: Verdict }>;
}

/** It has either `verdict` or `skipReason`. */
export interface Outcome {
  verdict?: Verdict;
  /** The origin of the schema, if one was found. */
  schema?: string;
  skipReason?: string;
  /** The user asked for the skip, or the object is not meant for a cluster. */
  isExpected?: true;
}

const createVerdict = (findings: FieldFinding[]): Verdict => ({ findings, warnings: [] });

function runChecker(
  checker: KindChecker,
  { value: object, apply }: Pick<Resource, 'value' | 'apply'>,
  oldObject: JsonObject | undefined,
): Verdict {
  // The server converts the stored object to the manifest's version. If the schemas differ, that needs a webhook.
  const isConvertible = oldObject && (oldObject.apiVersion === object.apiVersion || checker.canDecode(oldObject));
  try {
    const old = isConvertible ? { ...oldObject, apiVersion: object.apiVersion } : undefined;
    return checker.check(object, old, !apply || apply.method === 'server-side');
  } catch (error) {
    if (error instanceof PatternLimitError) throw error;
    // Schemas are compiled lazily, so Ajv or RE2 can reject a part that no earlier manifest reached.
    const message = `the schema of ${describeKind(getGroupVersionKind(object))} is broken: ${(error as Error).message}`;
    return createVerdict([{ path: [], code: 'unusable-schema', message }]);
  }
}

/** Without `checker`, `resource` is a CRD, most of whose checks do not need the schema of CRDs. */
export function checkObject(
  checker: KindChecker | undefined,
  resource: Pick<Resource, 'value' | 'apply'>,
  oldObject?: JsonObject,
): Verdict {
  const { value: object } = resource;
  const verdict = checker ? runChecker(checker, resource, oldObject) : createVerdict([]);
  const isDecodedCrd = isCrd(object) && verdict.findings.every(({ code }) => code === 'unknown-field');
  const checkKind = isDecodedCrd ? checkCrd : checkExpressions;
  const findings = [...verdict.findings, ...checkKind(object, oldObject, checker?.release)];
  if (findings.length === 0) return verdict;
  const placeholderPaths = [...findPlaceholderPaths(object), ...findPlaceholderPaths(oldObject)];
  return { ...verdict, findings: findings.filter((finding) => !isPlaceholderArtifact(finding, placeholderPaths)) };
}

function checkCreate(checker: KindChecker | undefined, resource: Resource, { verdictCache }: VerdictOptions): Verdict {
  const cached = verdictCache?.get(resource.value);
  if (cached && cached.checker === checker) return cached.verdict;
  const verdict = checkObject(checker, resource);
  if (checker) verdictCache?.set(resource.value, { checker, verdict });
  return verdict;
}

function checkRequest(checker: KindChecker | undefined, resource: Resource, options: VerdictOptions): Verdict {
  const oldObject = resource.apply?.isCreateOnly ? undefined : options.findOldObject?.(resource);
  if (!oldObject) return checkCreate(checker, resource, options);
  const update = checkObject(checker, resource, oldObject);
  if (!options.reportsRatcheted) return update;
  const create = checkCreate(checker, resource, options);
  const getKey = ({ path, code, message }: FieldFinding): string => JSON.stringify([path, code, message]);
  const createKeys = new Set(create.findings.map(getKey));
  const updateFindings = update.findings.filter((finding) => !createKeys.has(getKey(finding)));
  return { ...create, findings: [...create.findings, ...updateFindings] };
}

/** A field that the server rejects in any request is not reported again. */
function addApplyFindings(verdict: Verdict, resource: Resource, checker?: KindChecker): Verdict {
  if (!resource.apply || verdict.findings.some(({ code }) => code === 'unusable-schema')) return verdict;
  const reportedPaths = new Set(verdict.findings.map(({ path }) => formatPath(path)));
  const findings = checkApply(resource, checker?.checkServerSideApply).filter(
    ({ path }) => path.length === 0 || !reportedPaths.has(formatPath(path)),
  );
  return { ...verdict, findings: [...verdict.findings, ...findings] };
}

export async function getOutcome(resource: Resource, options: VerdictOptions): Promise<Outcome> {
  const { value: object } = resource;
  const isSopsDocument = isEncrypted(object);
  const headerFindings = isSopsDocument ? [] : checkHeader(object);
  if (headerFindings.length > 0) return { verdict: createVerdict(headerFindings) };
  const id = getGroupVersionKind(object);
  if (options.isSkipped(id)) return { skipReason: 'it matches --skip', isExpected: true };
  // An object that a root deploys reaches the cluster, whichever tool its group belongs to.
  const isStandalone = resource.cluster === undefined;
  const toolConfigOutcome = { skipReason: "it is another tool's configuration", isExpected: true } as const;
  if (isStandalone && isIstioProfile(object)) return toolConfigOutcome;
  if (resource.partial && [object.apiVersion, object.kind].some(hasPlaceholder))
    return { skipReason: 'its apiVersion or kind has a variable with no value' };

  const lookup = await options.store.find(id);
  // A kind that declares `sops` is sent to the server encrypted, and its controller decrypts it.
  if (isSopsDocument && !('checker' in lookup && lookup.checker.hasRootField('sops')))
    return { skipReason: 'it is encrypted with SOPS' };
  if ('checker' in lookup) {
    const verdict = addApplyFindings(checkRequest(lookup.checker, resource, options), resource, lookup.checker);
    return { verdict, schema: lookup.origin };
  }
  if (lookup.code === 'missing-schema') {
    if (isStandalone && isToolConfig(object, id)) return toolConfigOutcome;
    if (isCrd(object))
      return {
        verdict: addApplyFindings(checkRequest(undefined, resource, options), resource),
        schema: "schemacat's checks of CRDs",
      };
    if (options.ignoreMissingSchemas && !lookup.isInKnownGroup)
      return { skipReason: `there is no schema for ${describeKind(id)}` };
  }
  const missingSchema = 'missingSchema' in lookup ? lookup.missingSchema : undefined;
  return { verdict: createVerdict([{ path: [], code: lookup.code, message: lookup.message, missingSchema }]) };
}
