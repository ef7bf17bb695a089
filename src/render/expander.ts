/** The contract between the expansion loop and the deployer kinds. */

import { getString, type Json, type JsonObject } from '../core/json.ts';
import type { LocatedValue } from '../core/resource/origin.ts';
import type { Resource } from '../core/resource/resource.ts';
import type { GitRequest } from '../fetch/fetcher.ts';
import type { RenderContext } from './context.ts';
import type { ConfinedDirectory } from './directory.ts';
import type { KustomizeBuilder } from './kustomize/builder.ts';
import type { RenderResult } from './result.ts';

/** Without `namespace`, it matches an object in any namespace. */
export interface ObjectReference {
  kind: string;
  name: string;
  namespace: string | undefined;
}

/** A path in a repository, as a deployer resource specifies it. */
export interface RepositoryPath extends Partial<GitRequest> {
  path: string;
  /** The field that has the path. */
  field: LocatedValue;
  /** The source is known to be the repository that is being checked, whatever its URL. */
  isOwnRepository?: boolean;
  /** The values of Secrets that were substituted into the object that has `url`. */
  secrets?: Resource['secrets'];
}

/** Finds the objects that a deployer resource reads. */
export interface ObjectFinder {
  findObject(reference: ObjectReference): Resource | undefined;
  listObjects(kind: string): Resource[];
}

/** Its finder searches the resources of the root first, then `existing`, and then the nearest files of the repository. */
export interface ExpansionContext extends RenderContext, ObjectFinder {
  repository: ConfinedDirectory;
  /** The name of the repository's directory, and the last segment of each git remote. */
  repositoryNames: string[];
  kustomize: KustomizeBuilder;
  /** Returns the APIs of the cluster that receives the output, as far as the root has been rendered. */
  listApiVersions(): string[];
}

/** Where a deployer resource applies its output. */
export interface Target extends Pick<Resource, 'defaultNamespace'> {
  /** The name of a remote cluster. Absent for the cluster that has the deployer resource. */
  destination?: string;
}

/** Handles one kind of deployer resource, such as a Flux Kustomization. */
export interface Expander {
  group: string;
  kind: string;
  /** It is expanded after all other kinds, because its output depends on the APIs that those install. */
  readsApiVersions?: boolean;
  /** It selects objects by their labels, so it is expanded after the deployers that may render those. */
  selectsObjects?: boolean;
  /** Returns the objects that `deployer` reads. It is expanded after them, if the root renders them. */
  listReferences?(deployer: Resource): ObjectReference[];
  /** Returns the directories whose manifests `deployer` deploys. */
  listPaths?(deployer: Resource, context: ExpansionContext): RepositoryPath[];
  getTarget?(deployer: Resource, context: ExpansionContext): Target;
  /** Returns how `resource`, which `deployer` deploys, is applied. Without it, `expand` sets that. */
  getApplySettings?(resource: Resource, deployer: Resource): Resource['apply'];
  /** Returns what `deployer` deploys. An error that it throws becomes a problem or an `unchecked` entry. */
  expand(deployer: Resource, context: ExpansionContext): Promise<RenderResult>;
}

/** Parses a field such as `sourceRef`. The namespace defaults to that of `owner`, the object that has the field. */
export function parseReference(reference: Json | undefined, owner: JsonObject): ObjectReference {
  const namespace = getString(reference, 'namespace') ?? getString(owner, 'metadata.namespace');
  return { kind: getString(reference, 'kind') ?? '', name: getString(reference, 'name') ?? '', namespace };
}

export const describeReference = ({ kind, name }: ObjectReference): string => `${kind}/${name}`;
