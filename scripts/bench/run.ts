// Prints a Markdown table of time ratios, each measured within this run. See docs/performance.md.
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { Command } from 'commander';
import {
  measureBundle,
  measureCatalog,
  measureDirectory,
  measureOpenApi,
  measureReleases,
  measureScaling,
  measureSingleCrd,
} from './converting.ts';
import { listInputFiles } from './files.ts';
import { compareBuiltInKinds, compareConverters, compareCustomResources } from './peers.ts';
import { printRow } from './table.ts';
import { measureManifestFiles, measureRepositories, measureRules } from './validating.ts';

interface BenchmarkFlags {
  rounds: number;
  openapi?: string;
  script?: string;
  extractor?: string;
  also: string[];
  manifests: string[];
  crds?: string;
  builtIn: string[];
  peersOnly?: boolean;
}

/** npm runs scripts in the package's directory, and sets INIT_CWD to the caller's. */
const resolvePath = (path: string): string => resolve(process.env.INIT_CWD ?? '.', path);
const collectPaths = (path: string, previous: string[]): string[] => [...previous, resolvePath(path)];

const program = new Command('npm run bench --')
  .argument('<dir>', 'CRD files, with each kind defined once', resolvePath)
  .option('--rounds <count>', 'runs of each command; the median time is reported', Number, 5)
  .option('--openapi <file>', "also time this document, such as Kubernetes' swagger.json", resolvePath)
  .option('--script <file>', "kubeconform's openapi2jsonschema.py, to compare with", resolvePath)
  .option(
    '--extractor <program>',
    "flux-schema's extractor, called as PROGRAM CRDS OUTPUT, to compare with",
    resolvePath,
  )
  .option('--also <dir>', 'more CRDs to convert in the comparison with the extractor', collectPaths, [])
  .option('--manifests <path>', 'custom resources to compare with kubeconform on; needs --extractor', collectPaths, [])
  .option('--crds <dir>', 'the CRDs of those manifests (default: <dir>)', resolvePath)
  .option('--built-in <path>', 'built-in kinds to compare with kubeconform on; needs --openapi', collectPaths, [])
  .option('--peers-only', 'skip the rows that have no peer')
  .parse();
const [directory] = program.processedArgs as [string];
const { rounds, openapi, script, extractor, also, manifests, builtIn, peersOnly, crds } =
  program.opts<BenchmarkFlags>();
if (manifests.length > 0 && !extractor) program.error('--manifests needs --extractor');
if (builtIn.length > 0 && !openapi) program.error('--built-in needs --openapi');

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}\n`);
printRow('Workload', 'Measured', 'Times');
printRow('-', '-', '-');
if (extractor) compareConverters(extractor, [directory, ...also], rounds);
if (extractor && manifests.length > 0) compareCustomResources(extractor, crds ?? directory, manifests, rounds);
if (openapi && builtIn.length > 0) compareBuiltInKinds(openapi, builtIn, rounds);
if (!peersOnly) {
  const files = listInputFiles(directory);
  measureDirectory(directory, rounds);
  measureSingleCrd(files, script);
  measureBundle(files, rounds);
  measureScaling(files, Math.min(rounds, 3));
  if (openapi) measureOpenApi(openapi, rounds);
  measureCatalog(directory, Math.min(rounds, 3));
  measureReleases(files);
  measureManifestFiles(rounds);
  measureRules(rounds);
  measureRepositories(rounds);
}
