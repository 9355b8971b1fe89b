// Restores refs, in a confined worker. It uses lock files as Git does, but does not run Git, which rejects a damaged
// repository. Only refs in the reftable format need Git.
import {
  appendFileSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { encodeNames, pathOnDisk } from '../../disk/file-names.ts';
import { lstatOf, tryFs } from '../../disk/read.ts';
import type { Variables } from '../../sandbox/environment.ts';
import { gitRunnerFor, tryGit } from '../git/blobs.ts';
import { nameInGit } from '../git/items.ts';
import { readTableRefs } from '../git/read-reftable.ts';
import {
  MOVE_MESSAGE,
  nameOnPackedLine,
  type Ref,
  readGitFile,
  readLooseRef,
  readRefs,
  STASH,
  STASH_PREFIX,
  tableListPath,
  usesReftable,
} from '../git/refs.ts';
import type { Outcome, Step } from '../plan/plan.ts';
import { repairSkeleton, setTableRef, setTableStashes } from './write-reftable.ts';

/**
 * Rewrites a file under Git's lock. `contentOf` returns the new bytes, null to delete the file, or undefined to leave
 * it. Returns whether the file was changed, and throws if Git already holds the lock.
 */
export function rewriteLocked(path: string, contentOf: () => Buffer | null | undefined): boolean {
  const [file, lock] = [pathOnDisk(path), pathOnDisk(`${path}.lock`)];
  mkdirSync(pathOnDisk(dirname(path)), { recursive: true });
  closeSync(openSync(lock, 'wx'));
  let isLocked = true;
  try {
    const content = contentOf();
    if (content === null) rmSync(file, { force: true });
    if (!content) return content === null;
    // Deleting `a/b` can leave an empty folder where the ref `a` belongs.
    if (lstatOf(path)?.isDirectory()) rmdirSync(file);
    writeFileSync(lock, content);
    renameSync(lock, file);
    isLocked = false;
    return true;
  } finally {
    if (isLocked) rmSync(lock, { force: true });
  }
}

/**
 * Removes these refs from `packed-refs`. Invalid lines are removed too, because a single one stops Git from reading any
 * ref.
 */
function removePackedRefs(gitDir: string, names: ReadonlySet<string>): void {
  const path = join(gitDir, 'packed-refs');
  const cleaned = (): Buffer | null | undefined => {
    const lines = readGitFile(path).text.split('\n');
    let isDropped = false;
    const kept = lines.filter((line) => {
      const name = nameOnPackedLine(line);
      // A line that starts with ^ belongs to the tag before it.
      if (!line.startsWith('^') || name === undefined)
        isDropped = name === undefined || (name !== null && names.has(name));
      return !isDropped && line !== '';
    });
    const text = kept.map((line) => `${line}\n`).join('');
    // Newer versions of Git treat an empty file as corrupt.
    return text === lines.join('\n') ? undefined : text === '' ? null : encodeNames(text);
  };
  if (cleaned() !== undefined) rewriteLocked(path, cleaned);
}

/** Removes a ref's empty parent folders, but not top-level ones such as `refs/heads`. */
function removeEmptyFolders(top: string, name: string): void {
  for (let folder = dirname(name); folder.split('/').length > 2; folder = dirname(folder))
    tryFs(() => rmdirSync(pathOnDisk(join(top, folder))));
}

/** Appends to a ref's reflog, so that `git reflog` still shows the previous value. */
function logMove(gitDir: string, name: string, id: string): void {
  const path = join(gitDir, 'logs', name);
  const [, last] = /^\w+ (\w+) /.exec(readGitFile(path).text.trimEnd().split('\n').at(-1) ?? '') ?? [];
  if (!last || last === id || id.startsWith('ref: ')) return;
  appendFileSync(pathOnDisk(path), `${last} ${id} Banyan <> ${Math.floor(Date.now() / 1000)} +0000\t${MOVE_MESSAGE}\n`);
}

/** Writes or deletes a loose ref. Returns false if the ref has moved since it was read. */
function setRef(gitDir: string, name: string, { from, to }: Step): boolean {
  const isWritten = rewriteLocked(join(gitDir, name), () => {
    const loose = readLooseRef(gitDir, name);
    if (loose && loose.value !== from?.content) return undefined;
    return to ? encodeNames(`${to.content}\n`) : null;
  });
  if (isWritten && to?.content) logMove(gitDir, name, to.content);
  if (isWritten && !to && name !== 'HEAD') {
    rmSync(pathOnDisk(join(gitDir, 'logs', name)), { force: true });
    for (const top of [gitDir, join(gitDir, 'logs')]) removeEmptyFolders(top, name);
  }
  return isWritten;
}

/** The stash list after these steps, oldest first. Stashes without a step keep their order. */
function stashesAfter(
  gitDir: string,
  refs: ReadonlyMap<string, Ref>,
  steps: readonly Step[],
): [id: string, line: string][] {
  const edited = new Map(steps.map((step) => [nameInGit(gitDir, step.path), step.to]));
  const list: [string, Pick<Ref, 'value'>][] = [...refs].filter(
    ([name]) => name.startsWith(STASH_PREFIX) && !edited.has(name),
  );
  const added = [...edited].flatMap(([name, to]) =>
    to ? [{ name, value: to.content ?? '', position: to.position ?? 0 }] : [],
  );
  for (const { name, value, position } of added.sort((a, b) => a.position - b.position))
    list.splice(position, 0, [name, { value }]);
  return list.map(([name, { value }]) => [name.slice(STASH_PREFIX.length), value]);
}

function editStashes(gitDir: string, steps: readonly Step[]): void {
  const log = join(gitDir, 'logs', STASH);
  rewriteLocked(join(gitDir, STASH), () => {
    const list = stashesAfter(gitDir, readRefs(gitDir), steps);
    const lines = list.map(([id, line], at) => `${list[at - 1]?.[0] ?? '0'.repeat(id.length)} ${id} ${line}\n`);
    removePackedRefs(gitDir, new Set([STASH]));
    if (lines.length > 0 || existsSync(log))
      rewriteLocked(log, () => (lines.length > 0 ? encodeNames(lines.join('')) : null));
    return list.length > 0 ? Buffer.from(`${list.at(-1)?.[0]}\n`) : null;
  });
}

/**
 * Predicts each step's outcome, and splits the steps to write into stashes and others. `fileOf` names the file that Git
 * would lock.
 */
function classifySteps(
  gitDir: string,
  refs: ReadonlyMap<string, Ref>,
  steps: readonly Step[],
  fileOf: (step: Step) => string,
): { outcomes: Map<Step, Outcome>; stashes: Step[]; others: Step[] } {
  function outcomeOf(step: Step): Outcome {
    const value = refs.get(nameInGit(gitDir, step.path))?.value;
    if (value === step.to?.content) return 'already-done';
    if (value !== step.from?.content) return 'changed';
    return existsSync(pathOnDisk(`${fileOf(step)}.lock`)) ? 'refused' : 'done';
  }
  const outcomes = new Map(steps.map((step) => [step, outcomeOf(step)]));
  const { stashes = [], others = [] } = Object.groupBy(
    steps.filter((step) => outcomes.get(step) === 'done'),
    ({ path }) => (nameInGit(gitDir, path).startsWith(STASH_PREFIX) ? 'stashes' : 'others'),
  );
  return { outcomes, stashes, others };
}

export function restoreFileRefs(gitDir: string, steps: readonly Step[], isPreview: boolean): Outcome[] {
  const { outcomes, stashes, others } = classifySteps(gitDir, readRefs(gitDir), steps, ({ path }) => path);
  if (isPreview) return [...outcomes.values()];
  const nameOf = ({ path }: Step): string => nameInGit(gitDir, path);
  function attempt(some: readonly Step[], write: () => unknown): void {
    // The result is false if the ref has moved, and undefined after a system error.
    const result = some.length > 0 ? tryFs(() => write() ?? true) : true;
    if (!result) for (const step of some) outcomes.set(step, result === false ? 'changed' : 'refused');
  }
  attempt(others, () => removePackedRefs(gitDir, new Set(others.filter(({ to }) => !to).map(nameOf))));
  for (const step of others)
    if (outcomes.get(step) === 'done') attempt([step], () => setRef(gitDir, nameOf(step), step));
  attempt(stashes, () => editStashes(gitDir, stashes));
  return [...outcomes.values()];
}

export async function restoreTableRefs(
  variables: Variables,
  gitDir: string,
  steps: readonly Step[],
  isPreview: boolean,
): Promise<Outcome[]> {
  const refs = await readTableRefs(variables, gitDir);
  if (!refs) return steps.map(() => 'refused');
  const { outcomes, stashes, others } = classifySteps(gitDir, refs, steps, () => tableListPath(gitDir));
  if (isPreview || stashes.length + others.length === 0) return [...outcomes.values()];
  const isRepaired = tryFs(() => repairSkeleton(gitDir) ?? true);
  async function attempt(some: readonly Step[], write: () => Promise<void>): Promise<void> {
    if (some.length === 0 || (isRepaired && (await tryGit(write().then(() => true))))) return;
    for (const step of some) outcomes.set(step, 'refused');
  }
  const git = gitRunnerFor(gitDir, variables);
  for (const step of others)
    await attempt([step], () => setTableRef(git, nameInGit(gitDir, step.path), step.from?.content, step.to?.content));
  await attempt(stashes, () => setTableStashes(variables, gitDir, stashesAfter(gitDir, refs, stashes)));
  return [...outcomes.values()];
}

/** Restores the refs of one Git directory, in either format. */
export async function restoreRefs(
  variables: Variables,
  gitDir: string,
  steps: readonly Step[],
  isPreview: boolean,
): Promise<Outcome[]> {
  return usesReftable(gitDir)
    ? restoreTableRefs(variables, gitDir, steps, isPreview)
    : restoreFileRefs(gitDir, steps, isPreview);
}
