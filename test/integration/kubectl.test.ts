import { devNull } from 'node:os';
import { expect, test } from 'vitest';
import { YAML_CASES } from '../cases/yaml.ts';
import { runCommand } from '../support/programs.ts';

test.for(YAML_CASES)('kubectl confirms: %s', async ([, input, expected]) => {
  const { code, stdout } = await runCommand(
    'kubectl',
    ['--kubeconfig', devNull, 'label', '--local', '-f', '-', '-o', 'json', 'none-'],
    {
      input,
    },
  );
  if (expected instanceof RegExp) expect(code).toBe(1);
  else expect(stdout.split(/^(?=\{)/m).map((text) => JSON.parse(text).data)).toEqual(expected);
});
