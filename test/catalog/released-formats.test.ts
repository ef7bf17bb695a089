/**
 * test/fixtures/format-1 was built by schemacat 0.1.0 (bc800af), and format-2 by 0.2.0 (480616b). Each had two builds:
 * one with Widget v1beta1 and the source `gadgets`, then one with only Widget v1. Format 2 has `releases: 1`. The
 * site's page, scripts and styles, and their keys in `files`, are omitted.
 */

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listSummarySchemas } from '../../src/catalog/summary.ts';
import { diff, publish, validate } from '../../src/index.ts';
import { createProject, getSchemaStates } from '../support/catalogs.ts';
import { buildCrd, buildManifest, GROUP, toInlineInput } from '../support/crds.ts';
import { ROOT, readJson } from '../support/files.ts';
import { commitFiles, createBareRepository } from '../support/programs.ts';

const STATES = ['Gadget retired', 'Widget', 'Widget retired'];

function openFixture(format) {
  const fixture = join(ROOT, `test/fixtures/format-${format}`);
  const project = createProject([{ name: 'widgets', git: 'upstream', releases: format === 2 ? 1 : undefined }]);
  cpSync(fixture, project.output, { recursive: true });
  return { ...project, fixture };
}

async function validateOldWidget(catalog) {
  const manifest = buildManifest({ apiVersion: `${GROUP}/v1beta1`, spec: { to: 1 } });
  return (await validate([toInlineInput(manifest)], { catalogs: [catalog] })).findings.map(({ path }) => path);
}

test.for([1, 2])(
  'a catalog of format %i is validated against, migrated offline, compared and published',
  async (format) => {
    const project = openFixture(format);
    const repo = createBareRepository();
    const { releases, formatVersion } = project.readIndex();
    expect([formatVersion, await validateOldWidget(project.output)]).toEqual([format, ['spec.to']]);
    await publish({ folder: project.output, repo });

    const result = await project.build({ offline: true });
    expect([result.problems, getSchemaStates(result), result.index.releases]).toEqual([[], STATES, releases]);
    expect(await validateOldWidget(project.output)).toEqual(['spec.to']);
    expect(listSummarySchemas(readJson(project.output, 'site/catalog.json'))).toHaveLength(STATES.length);
    for (const path of ['.', ...(releases ?? []).map(({ name }) => `releases/widgets/${name}`)])
      expect((await diff(join(project.fixture, path), join(project.output, path))).kinds).toEqual([]);
    expect(await publish({ folder: project.output, repo })).toMatchObject({
      commit: expect.any(String),
      diff: { kinds: [] },
    });
  },
);

test.for([1, 2])(
  'a catalog of format %i keeps everything while its source fails, and then is updated',
  async (format) => {
    const project = openFixture(format);
    const { releases } = project.readIndex();
    const failed = await project.build();
    expect([getSchemaStates(failed), failed.index.releases]).toEqual([STATES.with(1, 'Widget stale'), releases]);
    commitFiles(join(project.directory, 'upstream'), { 'crd.yaml': buildCrd() }, 'v1.1.1');
    const updated = await project.build();
    expect([updated.problems, getSchemaStates(updated)]).toEqual([[], STATES]);
  },
);

test.for([1, 2])('a catalog of format %i is a `catalog` source', async (format) => {
  const result = await createProject([{ name: 'a', catalog: join(ROOT, `test/fixtures/format-${format}`) }]).build();
  expect([result.problems, getSchemaStates(result)]).toEqual([[], STATES]);
});
