import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';

const launcher = join(import.meta.dirname, '../../../out/native/banyan-launch');

test('the keeper ends with a launcher that fails as soon as it has started it', () => {
  // The limit leaves no room for the job's pipe. `cat` ends only when nothing holds the output open.
  const script = `for n in $(seq 30); do (ulimit -n 7; exec "$0" --keep "$0" "$0" --job mark -- true) 2>&1 | cat; done`;
  const { status, stdout } = spawnSync('sh', ['-c', script, launcher], { encoding: 'utf8', timeout: 20_000 });
  expect([status, stdout.match(/pipe: Too many open files/g)?.length]).toEqual([0, 30]);
});
