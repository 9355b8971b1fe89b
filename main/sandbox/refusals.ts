// The kernel tells only the refused process, so refusals are read from what that process printed, then held against
// the grant. This explains; it never decides.
import { constants, existsSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { deepestAt, isNetworkPath, isWithin } from '../../app/paths.ts';
import type { Refusal } from '../../app/sandbox.ts';
import { canAccess, realPathOf } from '../disk/read.ts';
import { repositoryAround } from '../git/layout.ts';
import type { Grant } from './grant.ts';
import { closedAt, isClosed } from './home/closed-paths.ts';
import type { Layer } from './layers.ts';

/** EROFS from a mount, EBUSY from replacing one, EACCES from Landlock, EPERM from Seatbelt, and Windows's own, in English and Chinese. */
const COMPLAINT =
  /read-only file system|resource busy|permission denied|只读文件系统|设备或资源忙|权限不够|operation not permitted|access .*is denied|访问被拒绝|拒绝访问/i;
/** As the C library, Node, curl and Windows word a host that was not found or not reached. */
const NETWORK_COMPLAINT =
  /ECONNREFUSED|ENETUNREACH|ENOTFOUND|EAI_AGAIN|connection refused|network is unreachable|name resolution|could not resolve|failed to connect|no such host|拒绝连接|网络不可达|域名解析|不知道这样的主机/i;
/** Under bubblewrap a closed folder is not there, so a write into one fails in other words. */
const MISSING = /no such file|没有那个文件/i;
const ANY_COMPLAINT = new RegExp(`${COMPLAINT.source}|${MISSING.source}`, 'i');
const PLAINLY_A_WRITE = /read-only|busy|\b(touch|creat(e|ing)|mkdir|write(_file)?|(re)?move)\b|只读|忙|创建|删除/i;
/** The kinds of layer that are read-only or hidden for no other reason than that nobody has made them writable. */
const GRANTABLE: readonly Layer['kind'][] = ['member', 'home', 'readable', 'toolchain', 'settings'];
/** After it has deleted a branch, Git tries to remove the branch's settings, whether or not it has any. It succeeds all the same. */
const BRANCH_CLEANUP = /^(warning: update of config-file failed|警告：更新配置文件失败)/i;
const QUOTED = /(?<![a-z])['"‘“`]([^'"‘’“”`]+)['"’”`]/gi;
const MAX_LINES = 20;
const MAX_LINE_LENGTH = 5000;
const MAX_REFUSALS = 5;

export const mentionsNetworkError = (output: string): boolean => NETWORK_COMPLAINT.test(output);

function complaintsIn(output: string): string[] {
  if (!ANY_COMPLAINT.test(output)) return [];
  return stripVTControlCharacters(output)
    .split(/[\r\n]+/)
    .filter((line, index, lines) => line.length < MAX_LINE_LENGTH && !BRANCH_CLEANUP.test(lines[index + 1] ?? ''))
    .filter((line) => COMPLAINT.test(line) || (MISSING.test(line) && PLAINLY_A_WRITE.test(line)))
    .slice(0, MAX_LINES);
}

/** The paths that a complaint may be about, likeliest first. */
function pathsIn(line: string): string[] {
  const quoted = [...line.matchAll(QUOTED)].map(([, path]) => path as string);
  if (quoted.length > 0) return quoted.reverse();
  const fields = line.split(/: |：/).map((field) => field.trim());
  const at = fields.findIndex((field) => ANY_COMPLAINT.test(field));
  // zsh names the path after the complaint, and nearly everything else before it.
  const field = fields[at + 1] ?? fields[at - 1];
  return field === undefined ? [] : [/(?:^|\s)((?:\.{0,2}|\.git)\/.*)/.exec(field)?.[1] ?? field];
}

/** For each line that complains, the paths it may be about. */
export const pathsInErrors = (output: string): string[][] => complaintsIn(output).map(pathsIn);

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

/** The folder a person would add: a former member, else the repository around the path, else the path's own folder. */
function folderToAdd(existing: string, { policy }: Grant): string {
  const own = statSync(existing, { throwIfNoEntry: false })?.isDirectory() ? existing : dirname(existing);
  const holdsMember = (folder: string): boolean => policy.members.some(({ path }) => isWithin(path, folder));
  for (let folder = own; !holdsMember(folder) && dirname(folder) !== folder; folder = dirname(folder)) {
    if (policy.formerDirectories.includes(folder) || existsSync(join(folder, '.git'))) return folder;
  }
  return own;
}

/** Why a grant refuses a write to an absolute path, if it does and the user could otherwise write there. */
export function refusalOf(named: string, grant: Grant): Refusal | undefined {
  const nearest = nearestExisting(named);
  const existing = realPathOf(nearest);
  if (existing === undefined || /^\/(dev|proc|sys)\//.test(named) || !canAccess(existing, constants.W_OK))
    return undefined;
  const path = join(existing, relative(nearest, named));
  const layer = deepestAt(grant.layers, path);
  if (layer?.access === 'write' || grant.policy.mode === 'full-access') return undefined;
  if (layer && !GRANTABLE.includes(layer.kind)) {
    return { path, reason: layer.kind === 'git-config' ? 'git-config' : 'protected', folder: layer.path };
  }

  const member = deepestAt(grant.policy.members, path);
  if (!member) return { path, reason: 'outside', folder: folderToAdd(existing, grant) };
  if (grant.policy.mode === 'read-only') return { path, reason: 'read-only-mode', folder: member.path };
  return { path, reason: member.access === 'read' ? 'read-only-member' : 'withheld', folder: member.path };
}

/**
 * Where a named path may lie. A start from which it leads into no folder counts only if there is no better one. A share
 * is never looked at: Windows would send the user's credentials to whichever server a command has printed.
 */
function placesOf(named: string, bases: readonly string[]): string[] {
  // Git names its own files from the top of the repository, wherever it was run.
  const starts = named.startsWith('.git/') ? bases.map((base) => repositoryAround(base) ?? base) : bases;
  const resolved = isAbsolute(named) ? [resolve(named)] : starts.map((base) => resolve(base, named));
  const places = resolved.filter((place) => !isNetworkPath(place));
  const inFolders = places.filter((place) => existsSync(dirname(place)));
  return inFolders.length > 0 ? inFolders : places;
}

/** The first refusal for each folder, and no more than a few. */
export function onePerFolder(refusals: readonly Refusal[]): Refusal[] {
  return [...Map.groupBy(refusals, ({ reason, folder }) => `${reason === 'closed'} ${folder}`).values()]
    .flatMap((group) => group.slice(0, 1))
    .slice(0, MAX_REFUSALS);
}

/** The writes that were refused. `directories` are where a relative path may have started, likeliest first. */
export function findRefusals(output: string, directories: () => readonly string[], grant: Grant): Refusal[] {
  const lines = complaintsIn(output);
  const bases = lines.length > 0 ? directories().filter((base) => !isNetworkPath(base)) : [];
  const refusals = lines.flatMap((line) => {
    const isWrite = (path: string): boolean =>
      COMPLAINT.test(line)
        ? PLAINLY_A_WRITE.test(line.replace(path, '')) || !closedAt(path, grant)
        : isClosed(grant, realPathOf(dirname(path)) ?? grant.scratch.temp);
    return (
      pathsIn(line)
        .flatMap((path) => placesOf(path, bases))
        .values()
        .filter(isWrite)
        .map((path) => refusalOf(path, grant))
        .find(Boolean) ?? []
    );
  });
  return onePerFolder(refusals);
}
