import { asObject, getField, type JsonObject } from '../json.ts';

/** A client-side apply copies the whole object into this annotation. */
export const LAST_APPLIED_ANNOTATION = 'kubectl.kubernetes.io/last-applied-configuration';

/** How a deployer sends a resource to the API server. */
export interface ApplySettings {
  deployer: 'Flux' | 'Argo CD' | 'Helm';
  /**
   * - `server-side`: a server-side apply.
   * - `client-side`: `kubectl apply`, which copies the object into an annotation.
   * - `create`: a create, and later a patch or a replace.
   */
  method: 'server-side' | 'client-side' | 'create';
  /** It is never updated in place: the deployer deletes the old object, or leaves it as it is. */
  isCreateOnly?: boolean;
  /** The name of its CRD, if the same release creates that CRD only after it has to resolve this kind. */
  lateCrd?: string;
}

/** Returns the comma-separated items of the annotation `name`. */
export function listAnnotationItems(object: JsonObject, name: string): string[] {
  const text = asObject(getField(object, 'metadata.annotations'))[name];
  return typeof text === 'string' ? text.split(',').map((item) => item.trim()) : [];
}
