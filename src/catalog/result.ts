import type { Problem } from '../core/problem.ts';
import type { Crawl } from './crawl.ts';
import type { CatalogIndex } from './index-file.ts';

export interface SourceOutcome {
  name: string;
  status: Crawl['status'];
  version?: string;
}

export interface BuildProgress {
  total: number;
  done: number;
  running: string[];
  /** The source whose completion triggered this event, if any. */
  ended?: SourceOutcome;
}

export interface BuildResult {
  index: CatalogIndex;
  sources: SourceOutcome[];
  /** The number of schemas regenerated from stored definitions. */
  remade: number;
  /** Whether any file changed. */
  changed: boolean;
  problems: Problem[];
  notes: string[];
}
