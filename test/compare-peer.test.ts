import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject } from './support/catalogs.ts';
import { buildCrd, GROUP } from './support/crds.ts';
import { createTestDirectory, ROOT } from './support/files.ts';
import { runCommand } from './support/programs.ts';

test("compare-peer lists each of a peer's schemas that a catalog lacks, with the missing part", async () => {
  const project = createProject([{ name: 'widgets', path: 'crd.yaml' }], { 'crd.yaml': buildCrd() });
  await project.build();
  const paths = [`${GROUP}/widget_v1`, `${GROUP}/widget_v1beta1`, `${GROUP}/gadget_v1`, 'other.io/widget_v1', 'index'];
  const peer = createTestDirectory(Object.fromEntries(paths.map((path) => [`${path}.json`, {}])));
  const script = join(ROOT, 'scripts/compare-peer.ts');
  expect(await runCommand(process.execPath, [script, project.output, peer])).toMatchObject({
    code: 0,
    stdout: `group\tother.io/widget_v1.json\nkind\t${GROUP}/gadget_v1.json\nversion\t${GROUP}/widget_v1beta1.json\n`,
    stderr: "The peer's schemas: 1 of 4 (25.0%)\nIn the catalog's groups: 1 of 3 (33.3%)\n",
  });
});
