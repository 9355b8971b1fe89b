import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { rgPath } from '@vscode/ripgrep';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { MemberIndex } from './member-index.ts';
import { rank } from './ranking.ts';

const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), 'banyan-index-')));
afterAll(() => rmSync(scratch, { recursive: true }));

function indexOf(path) {
  const listed: string[] = [];
  const list = async (cwd, skipped, onChunk) => {
    const globs = skipped.map((folder) => `--glob=!/${folder}`);
    const { stdout } = spawnSync(rgPath, ['--files', '--null', '--hidden', '--no-require-git', ...globs, '.'], { cwd });
    listed.splice(0, Infinity, ...stdout.toString().split('\0').slice(0, -1).sort());
    onChunk(stdout);
    return true;
  };
  const index = new MemberIndex({ path, label: 'game', excluded: [] }, list, () => undefined);
  return {
    listed,
    async everything() {
      await setImmediate();
      await setImmediate();
      await index.catchUp('current');
      return rank([index], '', Infinity)
        .map(({ path }) => path)
        .sort();
    },
    [Symbol.dispose]: () => index.close(),
  };
}

/** Creates a member, and waits for one clock tick so that its folders count as unchanged. */
async function createMember(command) {
  const root = mkdtempSync(join(scratch, 'member-'));
  execFileSync('bash', ['-c', command], { cwd: root });
  await setTimeout(30);
  return root;
}

test.runIf(process.platform === 'linux')('after a new file, only its ancestor folders are listed again', async () => {
  const root = await createMember('mkdir -p a/{b,c} d/a; touch top {a,a/b,a/c,d,d/a}/file');
  using index = indexOf(root);
  const before = await index.everything();
  execFileSync('touch', [join(root, 'a/b/new')]);
  expect(await index.everything()).toEqual([...before, join(root, 'a/b/new')].sort());
  expect(index.listed).toEqual(['./a/b/file', './a/b/new', './a/file', './top']);
});

test.runIf(process.platform === 'linux')(
  'after any changes, an updated index equals a new index',
  async () => {
    const path = fc
      .array(fc.constantFrom('a', 'b', '[a]', 'e\u0301 文'), { minLength: 1, maxLength: 3 })
      .map((names) => `'${names.join('/')}'`);
    const change = fc.oneof(
      path.map((at) => `mkdir -p ${at}`),
      path.map((at) => `mkdir -p ${at}; touch ${at}/new`),
      path.map((at) => `rm -r ${at}`),
      path.map((at) => `rm ${at}/*`),
      fc.tuple(path, path).map(([from, to]) => `mv ${from} ${to}`),
      fc.tuple(path, fc.constantFrom('a', 'new', '/b', '')).map(([at, rule]) => `echo '${rule}' > ${at}/.gitignore`),
    );
    const rounds = fc.array(fc.array(change, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 5 });
    const holds = fc.asyncProperty(rounds, async (all) => {
      const root = await createMember(
        `for at in {a,b,'[a]','e\u0301 文'}/{a,b}/{a,b}; do mkdir -p "$at"; touch "$at/file"; done`,
      );
      using index = indexOf(root);
      await index.everything();
      for (const changes of all) {
        spawnSync('bash', ['-c', changes.join(';')], { cwd: root });
        using fresh = indexOf(root);
        expect(await index.everything()).toEqual(await fresh.everything());
      }
    });
    await fc.assert(holds, { seed: 5, numRuns: 20 });
  },
  60_000,
);
