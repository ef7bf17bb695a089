/** Kubernetes' format library. */

import { Optional } from '@marcbachmann/cel-js';
import { explainFailure } from '../../../condition/explanation.ts';
import type { Condition } from '../../../condition/logic.ts';
import { getOwnProperty } from '../../../json.ts';
import { memoizeByString } from '../../../memo.ts';
import { getFullFormatCheck } from '../../../shape/full-formats.ts';
import { NAMED_FORMATS } from '../../named-formats.ts';
import type { Library } from './library.ts';
import { LibraryValue } from './library.ts';

class Format extends LibraryValue {
  readonly name: string;
  readonly condition: Condition;

  constructor(name: string, condition: Condition) {
    super();
    this.name = name;
    this.condition = condition;
  }

  getIdentity(): string {
    return this.name;
  }
}

const findNamedFormat = memoizeByString((name): Optional => {
  const condition = getOwnProperty(NAMED_FORMATS, name)?.();
  return condition === undefined ? Optional.none() : Optional.of(new Format(name, condition));
});

/** Returns `optional.none()` if `text` is valid, and otherwise an optional list of error messages. */
function validateFormat({ name, condition }: Format, text: string): Optional {
  const reasons = explainFailure(condition, text);
  const fullCheck = getFullFormatCheck(name);
  if (reasons.length === 0 && fullCheck && !fullCheck.holds(text)) reasons.push(fullCheck.message);
  return reasons.length > 0 ? Optional.of(reasons) : Optional.none();
}

export const FORMATS: Library = {
  types: { Format },
  functions: {
    ...Object.fromEntries(
      Object.keys(NAMED_FORMATS).map((name) => [`format_${name}(): Format`, () => findNamedFormat(name).value()]),
    ),
    'format_named(string): dyn': findNamedFormat,
    'Format.validate(string): dyn': validateFormat,
  },
};
