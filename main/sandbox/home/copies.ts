import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Failure } from '../../../app/failure.ts';
import { codeOf } from '../../disk/error-code.ts';
import { namesIn, readSmallFile } from '../../disk/read.ts';
import type { ClosedHome } from './closed-home.ts';
import { targetOf } from './watch.ts';

/**
 * Brings a workspace's copies of settings up to date. No sandbox can write their folder. Each is rewritten in place, so
 * that a sandbox which has it mounted sees the change.
 */
export function writeCopies(home: ClosedHome, cache: string | undefined): void {
  try {
    update(home, cache);
  } catch (error) {
    if (['ENOSPC', 'EDQUOT'].includes(codeOf(error))) throw new Failure('store', 'failure.diskFull');
    throw new Failure('sandbox-failed', 'failure.sandboxStart', { detail: String(error) });
  }
}

function update({ copies, copiesFolder, variables }: ClosedHome, cache: string | undefined): void {
  if (copiesFolder === undefined) return;
  mkdirSync(copiesFolder, { recursive: true, mode: 0o700 });
  const wanted = new Set(copies.map(({ copy }) => dirname(copy)));
  for (const folder of namesIn(copiesFolder).map((name) => join(copiesFolder, name))) {
    if (!wanted.has(folder)) rmSync(folder, { recursive: true, force: true });
  }
  for (const { copy, text } of copies) {
    if (existsSync(copy) && readSmallFile(copy) === text) continue;
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, text);
  }
  // Cargo finds its config only in its home, where it also keeps the downloads that terminals share with the agent.
  if (variables.CARGO_HOME && cache) {
    for (const name of ['registry', 'git']) {
      const link = join(variables.CARGO_HOME, name);
      if (!targetOf(link)) symlinkSync(join(cache, 'cargo', name), link, 'junction');
    }
  }
}
