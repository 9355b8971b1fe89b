// Uncommitted changes: what is on disk against the last commit, staged or not.
import { readlinkSync } from 'node:fs';
import { join } from 'node:path';
import {
  type ChangedFile,
  type ChangeGroup,
  type FileDiff,
  inListOrder,
  MAX_FILE_MB,
} from '../../../../app/changes.ts';
import { isWithin } from '../../../../app/paths.ts';
import type { Variables } from '../../../sandbox/environment.ts';
import { repositoryAround } from '../../../workspace/git-layout.ts';
import { MAX_FILE_BYTES } from '../../entry.ts';
import type { Reach } from '../../reach.ts';
import { ABSENT, type Counts, compare, countLines, type Side } from '../compare.ts';
import { statsOf, unlessRefused } from '../disk.ts';
import { readRegular } from './copy.ts';
import { faultOf, type Git, gitIn, nameIn, namesOf } from './git.ts';
import { parseCounts, parseStatus } from './porcelain.ts';
import { findRepositories } from './repositories.ts';

const TIMEOUT_MS = 60_000;
const AT_ONCE = 4;
/** What is not counted in this time is counted by a later refresh. */
const COUNTING_MS = 300;
const STATUS = ['status', '--porcelain=v2', '--branch', '-z', '--untracked-files=all', '--ignore-submodules=dirty'];
const NUMSTAT = ['diff', '--numstat', '-z', '--find-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules'];

/** Windows allows a command line 32,767 characters, and Git matches every path against every one that it is given. */
const MAX_NAMED = { files: 50, length: 16_000 };

/** By path, so that a refresh counts only what has changed since the last. */
const counted = new Map<string, Counts & { readonly version: string }>();

function lookingIn(root: string, variables: Variables): Git {
  const options = [
    ...['--no-optional-locks', '--literal-pathspecs'],
    ...['-c', `core.bigFileThreshold=${MAX_FILE_MB}m`],
    // LFS stores a changed file in order to compare it, and the repository cannot be written from here.
    ...['-c', `lfs.storage=${join(variables.TMPDIR ?? '', 'banyan-lfs')}`],
  ];
  return gitIn(root, variables, options, TIMEOUT_MS);
}

function sideOnDisk(path: string): Side {
  const stats = unlessRefused(() => statsOf(path));
  if (!stats || stats.isDirectory()) return ABSENT;
  if (stats.isSymbolicLink()) return unlessRefused(() => readlinkSync(path, 'buffer')) ?? 'no-copy';
  return stats.size > MAX_FILE_BYTES ? 'large' : (readRegular(path)?.bytes ?? 'no-copy');
}

/** Limits a command to these files if they are few, which spares Git a look at all the others. */
function pathspecsFor(root: string, files: readonly ChangedFile[]): string[] {
  const names = namesOf(root, files);
  const areFew = files.length <= MAX_NAMED.files && names.join().length <= MAX_NAMED.length;
  return ['--', ...(areFew ? names : ['.'])];
}

async function changesAt(
  git: Git,
  top: string,
  pathspecs: readonly string[],
): Promise<{ head?: string; branch?: string; files: ChangedFile[] }> {
  const { head, branch, lines } = parseStatus((await git([...STATUS, '--renames', ...pathspecs])).toString());
  const files = lines.map(({ name, from, status, isSubmodule }): ChangedFile => {
    const path = join(top, name);
    const stats = unlessRefused(() => statsOf(path));
    const form = stats && stats.size > MAX_FILE_BYTES ? 'large' : undefined;
    const version = `${head} ${status} ${from} ${stats?.ctimeMs} ${stats?.size}`;
    return { path, from: from && join(top, from), status, version, form: isSubmodule ? 'submodule' : form };
  });
  return { head, branch, files };
}

async function groupAt(root: string, variables: Variables, excluded: readonly string[]): Promise<ChangeGroup> {
  const git = lookingIn(root, variables);
  const top = repositoryAround(root) ?? root;
  const { head, branch, files: all } = await changesAt(git, top, ['--', '.']);
  // What the sandbox hides looks deleted to Git.
  const files = all.filter(({ path }) => !excluded.some((hidden) => isWithin(path, hidden)));
  const isCounted = ({ path, version }: ChangedFile): boolean => counted.get(path)?.version === version;
  const { fresh = [], tracked = [] } = Object.groupBy(
    files.filter((file) => !file.form && !isCounted(file)),
    ({ status }) => (head && status !== 'untracked' ? 'tracked' : 'fresh'),
  );
  if (head && tracked.length > 0) {
    const counts = parseCounts(
      (await git([...NUMSTAT, '--no-relative', head, ...pathspecsFor(root, tracked)])).toString(),
    );
    for (const { path, version } of tracked) counted.set(path, { ...counts.get(nameIn(top, path)), version });
  }
  const deadline = Date.now() + COUNTING_MS;
  for (const { path, version } of fresh) {
    if (Date.now() < deadline) counted.set(path, { ...countLines(ABSENT, sideOnDisk(path)), version });
  }
  const withCounts = files.map((file) => (isCounted(file) ? { ...file, ...counted.get(file.path) } : file));
  return { root, branch, files: withCounts.sort(inListOrder) };
}

const faultAt =
  (root: string) =>
  (error: unknown): ChangeGroup => ({ root, files: [], fault: faultOf(error) });

/** Those of a group's files that still differ from the last commit, as they are now. */
export async function statusOf(variables: Variables, { root, files }: ChangeGroup): Promise<ChangeGroup> {
  const wanted = new Set(files.map(({ path }) => path));
  return changesAt(lookingIn(root, variables), repositoryAround(root) ?? root, pathspecsFor(root, files)).then(
    (now) => ({ root, files: now.files.filter(({ path }) => wanted.has(path)) }),
    faultAt(root),
  );
}

export async function status(variables: Variables, reach: Reach): Promise<ChangeGroup[]> {
  const roots: string[] = [];
  const groups: ChangeGroup[] = [];
  // Git is at work on the first repositories while the others are looked for.
  const waiting = findRepositories(reach);
  const work = async (): Promise<void> => {
    for (const root of waiting) {
      const index = roots.push(root) - 1;
      groups[index] = await groupAt(root, variables, reach.excluded).catch(faultAt(root));
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  // An outer repository may track files of one inside it. They are listed with the inner one.
  return groups.map((group) => {
    const inner = roots.filter((root) => root !== group.root && isWithin(root, group.root));
    const isOwn = ({ path }: ChangedFile): boolean => !inner.some((root) => path !== root && isWithin(path, root));
    return { ...group, files: group.files.filter(isOwn) };
  });
}

async function sideInCommit(git: Git, name: string): Promise<Side> {
  // Unlike ls-tree, this also answers before the first commit.
  const answer = name.includes('\n') ? '' : (await git(['cat-file', '--batch-check'], `HEAD:./${name}\n`)).toString();
  const [, id, size] = /^(\w+) blob (\d+)\n$/.exec(answer) ?? [];
  if (!id) return ABSENT;
  return Number(size) > MAX_FILE_BYTES ? 'large' : git(['cat-file', 'blob', id]);
}

export async function diff(variables: Variables, root: string, path: string, from: string): Promise<FileDiff> {
  const before = await sideInCommit(lookingIn(root, variables), nameIn(root, from));
  return compare(before, sideOnDisk(path));
}
