import { asObject, iterateFields } from '../../core/json.ts';
import type { LocatedValue } from '../../core/resource/origin.ts';
import { redactUrl } from '../../io/redact.ts';
import { RenderError } from '../errors.ts';
import { isRemoteEntry } from './remote-base.ts';

/** The keys that name a file in the configuration of a built-in plugin. */
const PLUGIN_FILE_KEYS = /^(path|paths|files|envs?|targetFilePath)$/iu;

/**
 * Returns the paths that the configuration of a plugin may name, and whether kustomize parses each as YAML. Throws if the
 * plugin is not built into kustomize, or would download a file.
 */
export function listPluginFiles({ value: configuration }: LocatedValue): { entry: string; isParsed: boolean }[] {
  const { apiVersion, kind } = asObject(configuration);
  if (apiVersion !== 'builtin')
    throw new RenderError('unsupported', `it needs the plugin ${apiVersion} ${kind}, and plugins are never run`);
  return [...iterateFields(configuration)].flatMap(([fieldPath, text]) => {
    const key = String(fieldPath.findLast((step) => typeof step === 'string'));
    if (typeof text !== 'string' || !PLUGIN_FILE_KEYS.test(key) || text.includes('\n')) return [];
    if (isRemoteEntry(text))
      throw new RenderError('unsupported', `the plugin ${kind} would download ${redactUrl(text)}`);
    return { entry: text.replace(/^[^=]*=/, ''), isParsed: !String(kind).endsWith('Generator') };
  });
}
