/** Gives each resource to the admission policies of its cluster. */

import { Admission } from '../core/admission/admission.ts';
import { ClusterObjects } from '../core/admission/objects.ts';
import { findUnevaluatedReason, isMutatingKind } from '../core/admission/other-policies.ts';
import { getGroupKind } from '../core/cluster/fields.ts';
import type { FieldFinding } from '../core/finding.ts';
import { asList, asObject, getField, getString } from '../core/json.ts';
import { locateEntries, type ValidationContext } from '../core/manifest/validate-resource.ts';
import { describeObject, type Resource } from '../core/resource/resource.ts';
import { isEncrypted } from '../core/resource/sops.ts';
import { joinClusterNames, listResources, type Root } from '../render/result.ts';
import { readStandaloneFile } from './files.ts';
import type { Workspace } from './workspace.ts';

export interface AdmissionRun {
  getVerdict: ValidationContext['getAdmissionVerdict'];
  /** Adds the policies that were not evaluated in full to the result. Call it after the last `getVerdict`. */
  reportUnchecked(): void;
}

/** The server rejects such an object before admission, and a policy would report the same fault again. */
const isMalformed = ({ code }: FieldFinding): boolean => code === 'type' || code === 'required';

/** `listObjects` returns the objects that a cluster gets, in layers of decreasing precedence. */
function createRun(
  listObjects: (cluster: string | undefined) => Resource[][],
  { existing }: Workspace,
  { store, findOldObject, result, root }: ValidationContext,
): AdmissionRun {
  const admissions = new Map<string | undefined, Admission>();
  const createAdmission = (cluster: string | undefined): Admission =>
    new Admission(new ClusterObjects(...listObjects(cluster), existing), new Set(existing), async (id) => {
      const lookup = await store.find(id);
      return 'checker' in lookup ? lookup.checker : undefined;
    });
  return {
    async getVerdict(resource, findings) {
      if (resource.omission) return undefined;
      const admission = admissions.getOrInsertComputed(resource.cluster, createAdmission);
      if (findings.some(isMalformed) || isEncrypted(resource.value)) return undefined;
      return admission.review(resource, resource.apply?.isCreateOnly ? undefined : findOldObject?.(resource));
    },
    reportUnchecked() {
      for (const [policy, reasons] of admissions.values().flatMap(({ uncheckedPolicies }) => uncheckedPolicies)) {
        const message = `the policy was not evaluated in full: ${[...reasons].sort().join('; and ')}`;
        const subject = { ...policy, name: describeObject(policy.value) };
        result.unchecked.push(...locateEntries(subject, [{ path: [], code: 'policy', message }], { root }));
      }
    },
  };
}

/** Returns the Namespace that the Argo CD `application` creates, if it also sets its metadata. */
function findManagedNamespace(application: Resource | undefined): Resource[] {
  const { managedNamespaceMetadata, syncOptions } = asObject(getField(application?.value, 'spec.syncPolicy'));
  if (!application || !managedNamespaceMetadata || !asList(syncOptions).includes('CreateNamespace=true')) return [];
  const name = getString(application.value, 'spec.destination.namespace');
  const metadata = { ...asObject(managedNamespaceMetadata), name };
  return [{ ...application, value: { apiVersion: 'v1', kind: 'Namespace', metadata } }];
}

export function createRootAdmission(root: Root, workspace: Workspace, context: ValidationContext): AdmissionRun {
  const resources = Map.groupBy(listResources(root), ({ cluster }) => cluster);
  const units = Map.groupBy(root.units, ({ destination }): string | undefined =>
    joinClusterNames(root.name, destination),
  );
  const listObjects = (cluster: string | undefined): Resource[][] => [
    resources.get(cluster) ?? [],
    (units.get(cluster) ?? []).flatMap(({ deployer }) => findManagedNamespace(deployer)),
  ];
  return createRun(listObjects, workspace, context);
}

const EVALUATED_KIND = /^(admissionregistration\.k8s\.io\/\w+Policy(Binding)?|policies\.kyverno\.io\/\w+)$/;

function isPolicy({ value }: Resource): boolean {
  const groupKind = getGroupKind(value);
  if (groupKind !== '/Namespace')
    return (
      EVALUATED_KIND.test(groupKind) || isMutatingKind(groupKind) || findUnevaluatedReason(groupKind) !== undefined
    );
  return Object.keys(asObject(getField(value, 'metadata.labels'))).some((key) => key.startsWith('pod-security.'));
}

/** Returns the standalone objects that admission reads. No other object is retained. */
function readStandaloneObjects({ standaloneFiles, policyInputs, existing }: Workspace): Resource[] | undefined {
  const inputs = standaloneFiles.flatMap(({ input, omission }) => (omission ? [] : input));
  const policies = inputs.flatMap((input) =>
    policyInputs.has(input) ? readStandaloneFile(input, []).filter(isPolicy) : [],
  );
  const allPolicies = [...policies, ...existing.filter(isPolicy)];
  if (allPolicies.length === 0) return undefined;
  const kinds = new Set([
    'Namespace',
    'LimitRange',
    ...allPolicies.flatMap(({ value }) => getString(value, 'spec.paramKind.kind') ?? []),
  ]);
  const kindPattern = new RegExp(`\\b(${Array.from(kinds, RegExp.escape).join('|')})\\b`);
  const isRead = (resource: Resource): boolean => kinds.has(String(resource.value.kind)) && !isPolicy(resource);
  return policies.concat(inputs.flatMap((input) => readStandaloneFile(input, [], kindPattern).filter(isRead)));
}

/** The standalone files together are one cluster. Returns undefined if it has no policy. */
export function createStandaloneAdmission(workspace: Workspace, context: ValidationContext): AdmissionRun | undefined {
  const objects = readStandaloneObjects(workspace);
  return objects && createRun(() => [objects], workspace, context);
}
