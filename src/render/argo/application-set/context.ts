import type { LocatedValue } from '../../../core/resource/origin.ts';
import type { Resource } from '../../../core/resource/resource.ts';
import type { ExpansionContext } from '../../expander.ts';
import type { RenderResult } from '../../result.ts';
import type { ParameterSet } from './parameters.ts';
import type { ParameterRenderer } from './renderer.ts';

/** The state of the expansion of one ApplicationSet. */
export interface GeneratorContext {
  applicationSet: Resource;
  expansion: ExpansionContext;
  renderer: ParameterRenderer;
  /** Generators add to it the files that they read, and what they leave unchecked. */
  result: RenderResult;
  /** Each pattern of a git generator, by its path in the set. In a matrix, it is evaluated several times. */
  patterns: Map<string, { field: LocatedValue; hasMatch: boolean }>;
  /** Set by a clusters generator whose selector matched none of the known clusters. */
  hasUnmatchedSelector?: boolean;
  /** Such a generator gives a sample. */
  assumesOtherClusters?: boolean;
}

/** `settings` is the field of the generator's type, such as `git`. */
export type Generator = (settings: LocatedValue, context: GeneratorContext) => Promise<ParameterSet[]>;
