/** The Flux Operator patches Flux's CRDs, so that an Alert or a Receiver may refer to the operator's own kinds. */

import type { FieldFinding } from '../core/finding.ts';
import { getString, type JsonObject } from '../core/json.ts';
import { getValueByPath } from '../core/pointer.ts';
import type { Resource } from '../core/resource/resource.ts';

const OPERATOR_KINDS = ['FluxInstance', 'ResourceSet', 'ResourceSetInputProvider'];

/** Returns true if the resource is of one of the operator's kinds, or installs the operator. */
export const impliesFluxOperator = ({ value }: Resource): boolean =>
  OPERATOR_KINDS.includes(String(value.kind)) ||
  /^flux-(operator|instance)$/.test(getString(value, 'metadata.name') ?? '');

export const isAcceptedByFluxOperator = (object: JsonObject, { code, path }: FieldFinding): boolean =>
  code === 'value' &&
  String(object.apiVersion).startsWith('notification.toolkit.fluxcd.io/') &&
  path.at(-1) === 'kind' &&
  OPERATOR_KINDS.includes(String(getValueByPath(object, path)));
