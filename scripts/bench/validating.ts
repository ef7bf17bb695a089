// Measures how `validate` scales, and the cost of each of its features, on generated inputs.
import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import { dump } from 'js-yaml';
import { getTemporaryPath, writeDirectory } from './files.ts';
import {
  type Command,
  commitDirectory,
  createCliCommand,
  createLibraryCommand,
  measureMedians,
  measurePeakMemory,
} from './measure.ts';
import { formatMegabytes, printRatio, printRow } from './table.ts';

const RULES = [
  'self.replicas <= 100',
  "self.ports.all(port, port.number > 0 && port.name.matches('^[a-z]+-[0-9]+$'))",
  'self.ports.exists(port, port.number == 1)',
];

const createObjectSchema = (properties: object): object => ({ type: 'object', properties });

function generateCrd(rules: string[]): string {
  const port = createObjectSchema({ name: { type: 'string' }, number: { type: 'integer' } });
  const spec = {
    ...createObjectSchema({ replicas: { type: 'integer' }, ports: { type: 'array', items: port } }),
    'x-kubernetes-validations': rules.map((rule) => ({ rule })),
  };
  return dump({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [
        { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: createObjectSchema({ spec }) } },
      ],
    },
  });
}

function generateManifests(manifestCount: number, portCount = 10): string[] {
  return Array.from({ length: manifestCount }, (_, id) => {
    const ports = Array.from({ length: portCount }, (_, index) => ({ name: `port-${id + index}`, number: index + 1 }));
    return dump({
      apiVersion: 'example.com/v1',
      kind: 'Widget',
      metadata: { name: `widget-${id}` },
      spec: { replicas: id % 100, ports },
    });
  });
}

const writeCrd = (rules: string[]): string => writeDirectory(`crd-${rules.length}`, [generateCrd(rules)]);
const writeManifests = (count: number): string => writeDirectory(`files-${count}`, generateManifests(count));
const createValidateCommand = (...args: string[]): Command => createCliCommand(['validate', ...args]);

export function measureManifestFiles(rounds: number): void {
  const crds = writeCrd([]);
  const [single, small, large] = [writeManifests(1), writeManifests(5000), writeManifests(50_000)];
  for (const [workload, directory, roundCount] of [
    ['one file', single, 15],
    ['5,000 files', small, rounds],
  ] as const) {
    const libraryCommand = createLibraryCommand(`validate(${JSON.stringify([crds, directory])})`);
    const [cliTime, libraryTime] = measureMedians(roundCount, createValidateCommand(crds, directory), libraryCommand);
    printRatio(`\`validate()\` on ${workload}`, libraryTime, 'the command', cliTime);
  }
  const commands = [createValidateCommand(crds, small), createValidateCommand(crds, large)] as const;
  const updateCommand = createValidateCommand(crds, small, '--base', small);
  const [smallTime, largeTime, updateTime] = measureMedians(rounds, ...commands, updateCommand);
  printRatio('`validate` on ten times 5,000 files', largeTime, 'once', smallTime);
  const [smallMemory, largeMemory] = commands.map(measurePeakMemory).map(formatMegabytes);
  printRow('its peak memory', `${largeMemory}, from ${smallMemory}`, '');
  printRatio('`--base`, on 5,000 files', updateTime, 'without', smallTime);
}

export function measureRules(rounds: number): void {
  const [crdWithoutRules, crdWithRules] = [writeCrd([]), writeCrd(RULES)];
  const workloads = {
    'one manifest': generateManifests(1),
    '5,000 manifests': generateManifests(5000),
    'a list of 5,000 items': generateManifests(1, 5000),
    'a list of 50,000 items': generateManifests(1, 50_000),
  };
  for (const [workload, manifests] of Object.entries(workloads)) {
    const directory = writeDirectory(workload, manifests);
    const [baselineTime, time] = measureMedians(
      rounds,
      createValidateCommand(crdWithoutRules, directory),
      createValidateCommand(crdWithRules, directory),
    );
    printRatio(`${RULES.length} CEL rules on ${workload}`, time, 'none', baselineTime);
  }
}

/** Each overlay includes 20 objects from a shared base, and the CRD from the kustomization at `operatorBase`. */
function writeRepository(name: string, overlayCount: number, operatorBase: string): string {
  const overlays = Array.from({ length: overlayCount }, (_, index) => [
    `apps/${index}/kustomization.yaml`,
    dump({ namespace: `team-${index}`, resources: ['../../base', operatorBase] }),
  ]);
  return writeDirectory(name, {
    '.schemacat.yaml': 'skip: [CustomResourceDefinition]\n',
    'base/kustomization.yaml': dump({ resources: ['all.yaml'] }),
    'base/all.yaml': generateManifests(20).join('---\n'),
    ...Object.fromEntries(overlays),
  });
}

export function measureRepositories(rounds: number): void {
  if (spawnSync('kubectl', ['version', '--client', '--kubeconfig', devNull]).error) {
    console.error('Skipping the rendering benchmarks: kubectl is not on PATH.');
    return;
  }
  const operatorFiles = { 'kustomization.yaml': dump({ resources: ['crd.yaml'] }), 'crd.yaml': generateCrd(RULES) };
  const createLocalCommand = (overlayCount: number): Command => {
    writeDirectory(`local-${overlayCount}/operator`, operatorFiles);
    return createValidateCommand(writeRepository(`local-${overlayCount}`, overlayCount, '../../operator'));
  };
  commitDirectory(writeDirectory('hosts/example.invalid/acme/operator', operatorFiles), 'v1.0.0');
  // `insteadOf` maps every https URL to a local directory, so nothing is downloaded.
  const env = {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `url.file://${getTemporaryPath('hosts')}/.insteadOf`,
    GIT_CONFIG_VALUE_0: 'https://',
    XDG_CACHE_HOME: getTemporaryPath('cache'),
  };
  const args = [
    'validate',
    '--fetch',
    writeRepository('remote', 10, 'https://example.invalid/acme/operator?ref=v1.0.0'),
  ];
  const [smallTime, largeTime, coldTime, warmTime] = measureMedians(
    rounds,
    createLocalCommand(10),
    createLocalCommand(100),
    createCliCommand(args, { env, clean: env.XDG_CACHE_HOME }),
    createCliCommand(args, { env }),
  );
  printRatio('`validate` on ten times 10 overlays', largeTime, 'once', smallTime);
  printRatio('`--fetch` of their base, cold', coldTime, 'a local base', smallTime);
  printRatio('the same, warm', warmTime, 'a local base', smallTime);
}
