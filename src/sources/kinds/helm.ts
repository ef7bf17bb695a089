import { mkdtempDisposableSync } from 'node:fs';
import { join } from 'node:path';
import { resolveChart } from '../../fetch/chart.ts';
import { renderChart } from '../../render/helm/cli.ts';
import { applyOverrides } from '../overrides.ts';
import type { CrawlContext, HelmSource, Resolution } from '../source.ts';

export async function resolveHelm(source: HelmSource, context: CrawlContext): Promise<Resolution> {
  const { temporaryDirectory, signal } = context;
  const request = {
    repository: source.helm,
    chart: source.chart,
    version: source.version,
    plainHttp: source.plainHttp,
  };
  const { version, pull } = await resolveChart(request, context, context);
  return {
    version,
    revision: version,
    async fetch() {
      using download = mkdtempDisposableSync(join(temporaryDirectory, 'chart-'));
      return { inputs: await renderChart(await pull(download.path), applyOverrides(source, version), { signal }) };
    },
  };
}
