/** Accounts for each input file: a root read it, it is ignored for a reason, or it is validated alone. */

import { basename } from 'node:path';
import type { Omission } from '../../core/resource/resource.ts';
import { CHART_FILE } from '../helm/local-chart.ts';
import type { Root } from '../result.ts';
import type { RepositoryIndex } from './repository-index.ts';

export type FileRole =
  { type: 'rendered' } | { type: 'ignored'; reason: string } | { type: 'standalone'; omission?: Omission };

/** Matches a key of a manifest at the top level of a YAML document. */
const TOP_LEVEL_HEADER = /^["']?(?:apiVersion|kind)["']?\s*:/im;

/** Returns a function that gives the role of a real path, given all the roots that were rendered. */
export function createRoleClassifier(index: RepositoryIndex, roots: Root[]): (path: string) => FileRole {
  const { formatPath } = index.repository;
  const units = roots.flatMap((root) => root.units);
  const renderedFiles = new Set(units.flatMap(({ inputFiles }) => inputFiles));
  const dependencies = new Set(units.flatMap((unit) => unit.dependencies));

  function describeChartFile(path: string, chart: string): string | undefined {
    const name = formatPath(chart);
    const text = index.readText(path);
    if (index.isChartTemplate(path)) return `no rendering of the chart ${name} has output from it`;
    if (basename(path) === CHART_FILE)
      return 'it is a chart with no templates, or a library or subchart that no root installs';
    if (dependencies.has(path) && text.includes('{{'))
      return `it is a template that the chart ${name} may read with .Files`;
    // Values can hold whole objects, such as `extraObjects`, which are valid only once a template has rendered them.
    const isValuesLike = /^[^\s#-].*:/m.test(text) && !TOP_LEVEL_HEADER.test(text) && !/^\s*[[{]/.test(text);
    return isValuesLike ? `it is not a manifest, and no rendering of the chart ${name} uses it as values` : undefined;
  }

  return (path) => {
    if (renderedFiles.has(path)) return { type: 'rendered' };
    const [chart, kustomization] = [index.findChart(path), index.findKustomization(path)];
    const reason =
      index.describeFixture(path) ??
      (chart && describeChartFile(path, chart)) ??
      (path === kustomization
        ? 'it is an empty kustomization, or a Component or base that no root includes'
        : undefined);
    if (reason) return { type: 'ignored', reason };
    if (!kustomization) return { type: 'standalone' };
    const { usesSubstitution } = index;
    const isListed = index.hasReference(kustomization, path);
    return { type: 'standalone', omission: { kustomization: formatPath(kustomization), isListed, usesSubstitution } };
  };
}
