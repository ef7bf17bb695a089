/** The `decryption` step of a Flux Kustomization, with a placeholder for each decrypted value. */

import { asObject, getField, type JsonObject } from '../../core/json.ts';
import { createPlaceholder } from '../../core/resource/placeholders.ts';
import { describeObject, markPartial, type Resource } from '../../core/resource/resource.ts';
import { isEncrypted, isOpaqueCiphertext, replaceCiphertext } from '../../core/resource/sops.ts';
import { createResourceFinding, type RenderResult } from '../result.ts';

function isDecryptionDisabled(object: JsonObject): boolean {
  const annotations = asObject(getField(object, 'metadata.annotations'));
  return String(annotations['kustomize.toolkit.fluxcd.io/decrypt']).toLowerCase() === 'disabled';
}

/** Flux decrypts the files of a `secretGenerator` before the build. An env file has its metadata in `sops_*` keys. */
function decryptSecretData(secret: JsonObject): JsonObject {
  const data = asObject(secret.data);
  const isCiphertext = (encoded: unknown): boolean =>
    isOpaqueCiphertext(Buffer.from(String(encoded), 'base64').toString());
  if (secret.kind !== 'Secret' || !Object.values(data).some(isCiphertext)) return secret;
  const entries = Object.entries(data)
    .filter(([key]) => !('sops_mac' in data && key.startsWith('sops_')))
    .map(([key, encoded]) => [key, isCiphertext(encoded) ? createPlaceholder(key) : encoded]);
  return { ...secret, data: Object.fromEntries(entries) };
}

function decryptResource(resource: Resource): Resource {
  // Without its kind, nothing in the object can be checked.
  if (isDecryptionDisabled(resource.value) || isOpaqueCiphertext(String(resource.value.kind))) return resource;
  const value = decryptSecretData(asObject(replaceCiphertext(resource.value)));
  return value === resource.value ? resource : { ...resource, value };
}

export function applyDecryption(built: RenderResult, deployer: Resource): RenderResult {
  if (getField(deployer.value, 'spec.decryption')) return { ...built, resources: built.resources.map(decryptResource) };
  const message = `the Secret is encrypted with SOPS, and ${describeObject(deployer.value)} has no spec.decryption`;
  const findings = built.resources
    .filter(({ value }) => value.kind === 'Secret' && isEncrypted(value) && !isDecryptionDisabled(value))
    .map((secret) =>
      createResourceFinding(markPartial(secret, deployer.partial), { path: ['sops'], code: 'apply', message }),
    );
  return { ...built, findings: [...built.findings, ...findings] };
}
