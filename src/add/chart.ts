/** Finds the `values` with which a chart renders its CRDs, and the groups that are its own. */

import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, isObject, type Json, type JsonObject } from '../core/json.ts';
import { readDocuments } from '../core/yaml/documents.ts';
import { resolveChart } from '../fetch/chart.ts';
import type { FetchContext } from '../fetch/context.ts';
import { runSubprocess } from '../io/subprocess.ts';
import { buildTrialCatalog, type Discovery, listGroups, type Trial } from './entry.ts';
import { describeCopiedGroups, isListedGroup } from './own-groups.ts';

const CRD_KEY = /crd|customResourceDefinition/i;
const SWITCH_KEY =
  /^(install|create|enabled?|include|manage|deploy)?[-_]?(crds?|customResourceDefinitions?)?[-_]?(install|create|enabled?)?$/i;
/** A file of a subchart, other than one that exists to hold the parent's CRDs. */
const DEPENDENCY_FILE = /^[^/]+\/charts\/(?![^/]*crd)/;

/** Returns the values that turn on each switch in `defaults` that is off, such as `installCRDs` or `crds.enabled`. */
function findCrdSwitches(defaults: JsonObject, isUnderCrdKey = false): JsonObject | undefined {
  const entries = Object.entries(defaults).flatMap(([key, value]): [string, Json][] => {
    const concernsCrds = isUnderCrdKey || CRD_KEY.test(key);
    if (value === false) return concernsCrds && SWITCH_KEY.test(key) ? [[key, true]] : [];
    const switches = isObject(value) && findCrdSwitches(value, concernsCrds);
    return switches ? [[key, switches]] : [];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** Builds `settings` with and without the switches of `valuesText`, and returns the variant with the most schemas. */
export async function findChartValues(
  settings: JsonObject,
  valuesText: string,
  context: FetchContext,
): Promise<{ values?: JsonObject; trial: Trial }> {
  const [defaults] = readDocuments(valuesText, 'values.yaml');
  const switches = Object.entries(findCrdSwitches(asObject(defaults?.value)) ?? {});
  // A chart can reject the combination of a deprecated switch and its replacement, so each is also tried alone.
  const variants = [...switches.map((entry) => [entry]), ...(switches.length > 1 ? [switches] : [])];
  let best: { values?: JsonObject; trial: Trial } = { trial: await buildTrialCatalog(settings, context) };
  for (const values of variants.map((entries) => Object.fromEntries(entries))) {
    const trial = await buildTrialCatalog({ ...settings, values }, context);
    const bestCount = best.trial.problems.length > 0 ? 0 : best.trial.schemas.length;
    if (trial.problems.length === 0 && trial.schemas.length > bestCount) best = { values, trial };
  }
  return best;
}

export async function discoverChart(
  repository: string,
  chart: string | undefined,
  context: FetchContext,
): Promise<Discovery> {
  const { pull } = await resolveChart({ repository, chart }, context);
  const archive = await pull(mkdtempSync(join(context.temporaryDirectory, 'chart-')));
  const valuesText = await runSubprocess('helm', ['show', 'values', archive], { signal: context.signal });
  const location = { helm: repository, ...(chart && { chart }) };
  const { values, trial } = await findChartValues(location, valuesText.toString(), context);
  const allGroups = listGroups(trial.schemas);
  const ownGroups = listGroups(
    trial.schemas.filter(({ file, group }) => !(DEPENDENCY_FILE.test(file) && isListedGroup(group))),
  );
  const groups = ownGroups.length > 0 ? ownGroups : allGroups;
  return {
    settings: { ...location, ...(values && { values }), ...(groups.length > 0 && { groups }) },
    notes: describeCopiedGroups(allGroups.filter((group) => !groups.includes(group))),
  };
}
