// Migrates refs when a restored config names the other ref format, as after undoing `git refs migrate`. Otherwise Git
// would no longer see any ref.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { lstatOf, readRegularFile, tryFs } from '../../disk/read.ts';
import { writeChunksAtomically } from '../../disk/replace-file.ts';
import type { Variables } from '../../sandbox/environment.ts';
import { bareEntry, type Entry, permissionsOf } from '../entry.ts';
import { currentRefs, readTableRefs } from '../git/read-reftable.ts';
import { configuredFormat, type Ref, readRefs, usesReftable } from '../git/refs.ts';
import type { Outcome, Step } from '../plan/plan.ts';
import { restoreFileRefs, restoreTableRefs } from './restore-refs.ts';

const MAX_CONFIG_BYTES = 16 * 2 ** 20;

const entryOfRef = (ref?: Ref): Entry | undefined =>
  ref && bareEntry('ref', { content: ref.value, position: ref.position });

/**
 * Writes `refs` in the other format, and leaves the old format's files in place. Returns false if a ref could not be
 * written.
 */
async function moveRefs(
  variables: Variables,
  gitDir: string,
  refs: ReadonlyMap<string, Ref>,
  isToTables: boolean,
): Promise<boolean> {
  const stub = join(gitDir, 'refs', 'heads');
  if (!isToTables) tryFs(() => lstatOf(stub)?.isFile() && rmSync(stub));
  const found = isToTables ? await readTableRefs(variables, gitDir) : readRefs(gitDir);
  if (!found) return false;
  const steps = [...new Set([...found.keys(), ...refs.keys()])].map(
    (name): Step => ({ path: join(gitDir, name), from: entryOfRef(found.get(name)), to: entryOfRef(refs.get(name)) }),
  );
  const outcomes = isToTables
    ? await restoreTableRefs(variables, gitDir, steps, false)
    : restoreFileRefs(gitDir, steps, false);
  return outcomes.every((outcome) => outcome === 'done' || outcome === 'already-done');
}

/**
 * Runs `restoreConfig`, and migrates the refs if the format changed. If the migration fails, the config is rolled back.
 */
export async function restoreConfigWithRefs(
  variables: Variables,
  gitDir: string,
  restoreConfig: () => Outcome,
): Promise<Outcome> {
  const oldFormat = usesReftable(gitDir) ? 'reftable' : 'files';
  const refs = await currentRefs(variables, gitDir);
  const paths = [join(gitDir, 'config'), join(gitDir, 'HEAD')];
  const saved = paths.map((path) => ({ path, file: readRegularFile(path, MAX_CONFIG_BYTES) }));
  const outcome = restoreConfig();
  const format = configuredFormat(gitDir) ?? oldFormat;
  if (outcome !== 'done' || format === oldFormat || refs?.size === 0) return outcome;
  if (refs && (await moveRefs(variables, gitDir, refs, format === 'reftable'))) return outcome;
  for (const { path, file } of saved)
    if (file) tryFs(() => writeChunksAtomically(path, [file.bytes], permissionsOf(file.stats)));
  return 'refused';
}
