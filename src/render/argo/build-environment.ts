/** The variables that Argo CD substitutes in some fields of a source. */

import { getField, getOwnProperty, type Json, type JsonObject } from '../../core/json.ts';
import { createPlaceholder } from '../../core/resource/placeholders.ts';

/** Replaces the variables in a text. */
export type Substitute = (text: string) => string;

/** The syntax of Go's `os.Expand`. It drops a `${` that is not closed. */
const VARIABLE = /\$(?:\{([^}]*)\}|\{|([*#$@!?\d-]|\w+))/g;

const REVISION_LENGTHS = { REVISION: undefined, REVISION_SHORT: 7, REVISION_SHORT_8: 8 };

/** The revision is known only if `source` pins a commit or a chart's version. */
export function createSubstitute(application: JsonObject, source: Json): Substitute {
  const getText = (parent: Json, path: string): string => String(getField(parent, path) ?? '');
  const revision = getText(source, 'targetRevision');
  const isPinned = (getField(source, 'chart') ? /^v?\d+\.\d+\.\d+([-+]\S+)?$/ : /^[\da-f]{40}$/).test(revision);
  const variables: Record<string, string> = {
    $: '$',
    ARGOCD_APP_NAME: getText(application, 'metadata.name'),
    ARGOCD_APP_NAMESPACE: getText(application, 'spec.destination.namespace'),
    ARGOCD_APP_PROJECT_NAME: getText(application, 'spec.project'),
    ARGOCD_APP_SOURCE_REPO_URL: getText(source, 'repoURL'),
    ARGOCD_APP_SOURCE_PATH: getText(source, 'path'),
    ARGOCD_APP_SOURCE_TARGET_REVISION: revision,
  };
  for (const [suffix, length] of Object.entries(REVISION_LENGTHS)) {
    const name = `ARGOCD_APP_${suffix}`;
    variables[name] = isPinned ? revision.slice(0, length) : createPlaceholder(name);
  }
  return (text) => text.replace(VARIABLE, (_, braced, bare) => getOwnProperty(variables, braced ?? bare ?? '') ?? '');
}
