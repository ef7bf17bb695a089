import { Command, CommanderError } from 'commander';
import { toProblem } from '../core/problem.ts';
import { VERSION } from '../io/package.ts';
import { addAddCommand } from './add.ts';
import { addBuildCommand } from './build.ts';
import { addConvertCommand } from './convert.ts';
import { addDiffCommand } from './diff.ts';
import { addExplainCommand } from './explain.ts';
import { reportProblems } from './output.ts';
import { addPublishCommand } from './publish.ts';
import { addRenderCommand } from './render.ts';
import { addValidateCommand } from './validate.ts';

const program = new Command('schemacat')
  .description("JSON Schemas that give the Kubernetes API server's verdict")
  .version(VERSION)
  .showHelpAfterError('Run with --help for usage.')
  .exitOverride();
for (const addCommand of [
  addConvertCommand,
  addValidateCommand,
  addRenderCommand,
  addExplainCommand,
  addAddCommand,
  addBuildCommand,
  addPublishCommand,
  addDiffCommand,
])
  addCommand(program);

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportProblems([toProblem(error, 'standard output')]);
});

// A failed write to stderr cannot be reported anywhere, and does not affect the result.
process.stderr.on('error', () => {});

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else reportProblems([toProblem(error)]);
});
