import type { ListedSchema } from '../../catalog/summary.ts';
import type { Definition } from '../../core/definition/definition.ts';
import { getVariantPath } from '../../core/definition/layout.ts';
import { parseDefinition } from '../../core/definition/stored.ts';
import { type Catalog, fetchText } from './catalog.ts';

export const loadDefinition = async ({ baseUrl: base }: Catalog, entry: ListedSchema): Promise<Definition> =>
  parseDefinition(await fetchText(base, getVariantPath('definition', entry)));
