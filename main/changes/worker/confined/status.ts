// Uncommitted changes: what is on disk against the last commit, staged or not.
import { readlinkSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type ChangedFile, type ChangeGroup, type FileDiff, MAX_FILE_MB } from '../../../../app/changes.ts';
import { isWithin } from '../../../../app/paths.ts';
import type { Variables } from '../../../sandbox/environment.ts';
import { repositoryAround } from '../../../workspace/git-layout.ts';
import { MAX_FILE_BYTES } from '../../entry.ts';
import type { Reach } from '../../reach.ts';
import { ABSENT, type Counts, compare, countLines, type Side } from '../compare.ts';
import { statsOf, unlessRefused } from '../disk.ts';
import { readRegular } from './copy.ts';
import { faultOf, type Git, gitIn } from './git.ts';
import { parseCounts, parseStatus } from './porcelain.ts';
import { findRepositories } from './repositories.ts';

const TIMEOUT_MS = 60_000;
const AT_ONCE = 4;
/** What is not counted in this time is counted by a later refresh. */
const COUNTING_MS = 300;
const STATUS = ['status', '--porcelain=v2', '--branch', '-z', '--untracked-files=all', '--ignore-submodules=dirty'];
const NUMSTAT = ['diff', '--numstat', '-z', '--find-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules'];

/** The lines of new files, by path. */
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

function countNew(path: string, version: string, deadline: number): Counts {
  if (counted.get(path)?.version !== version) {
    if (Date.now() > deadline) return {};
    counted.set(path, { ...countLines(ABSENT, sideOnDisk(path)), version });
  }
  return counted.get(path) ?? {};
}

async function groupAt(root: string, variables: Variables, excluded: readonly string[]): Promise<ChangeGroup> {
  const git = lookingIn(root, variables);
  const top = repositoryAround(root) ?? root;
  const { head, branch, lines } = parseStatus((await git([...STATUS, '--renames', '--', '.'])).toString());
  const hasTracked = head && lines.some(({ status }) => status !== 'untracked');
  const counts = parseCounts(hasTracked ? (await git([...NUMSTAT, '--no-relative', head, '--', '.'])).toString() : '');
  const deadline = Date.now() + COUNTING_MS;
  const files = lines.flatMap(({ name, from, status, isSubmodule }): ChangedFile[] => {
    const path = join(top, name);
    // What the sandbox hides looks deleted to Git.
    if (excluded.some((hidden) => isWithin(path, hidden))) return [];
    const stats = unlessRefused(() => statsOf(path));
    const version = `${head} ${stats?.ctimeMs} ${stats?.size}`;
    const file = { path, from: from && join(top, from), status, version };
    if (isSubmodule) return [{ ...file, form: 'submodule' }];
    if (stats && stats.size > MAX_FILE_BYTES) return [{ ...file, form: 'large' }];
    return [{ ...file, ...(status === 'untracked' || !head ? countNew(path, version, deadline) : counts.get(name)) }];
  });
  return { root, branch, files: files.sort((a, b) => (a.path < b.path ? -1 : 1)) };
}

export async function status(variables: Variables, reach: Reach): Promise<ChangeGroup[]> {
  const roots = findRepositories(reach);
  const groups: ChangeGroup[] = [];
  const waiting = roots.entries();
  const work = async (): Promise<void> => {
    for (const [index, root] of waiting) {
      groups[index] = await groupAt(root, variables, reach.excluded).catch((error) => ({
        root,
        files: [],
        fault: faultOf(error),
      }));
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
  const before = await sideInCommit(lookingIn(root, variables), relative(root, from).replaceAll(sep, '/'));
  return compare(before, sideOnDisk(path));
}
