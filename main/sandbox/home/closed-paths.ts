// Finds out whether the closed home is why something failed. Under bubblewrap a closed path is simply not there, so
// the program's own message is "No such file". Like refusals.ts, this explains and never decides.
import { isAbsolute, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { deepestAt, isNetworkPath, isWithin } from '../../../app/paths.ts';
import type { Refusal } from '../../../app/sandbox.ts';
import { realPathOf } from '../../disk/read.ts';
import { type Grant, isHidden, scratchFolders } from '../grant.ts';

const COMPLAINT =
  /no such file|not found|not exist|(can ?not|can't|could ?not|couldn't|unable to|failed to) (find|open|read|load|access|stat)|ENOENT|EACCES|denied|not permitted|没有那个文件|找不到|不存在|权限不够|拒绝访问|访问被拒绝/i;
/** Between quotes, between colons as most programs print them, and as a bare word. */
const PATH_FORMS = [/['"‘“`]([^'"‘’“”`]+)['"’”`]/g, /(?:^|: |：)([^:：]+)(?=: |：|$)/g, /([^\s'"‘’“”`(),;=<>|&]+)/g];
const HOME_WORD = /^(~|\$HOME|\$\{HOME\}|\$env:USERPROFILE)(?=[\\/])/i;
const MAX_LINES = 20;
const MAX_LINE_LENGTH = 5000;
const MAX_CANDIDATES = 300;

/** Whether the agent may not read a real path. Its own scratch can lie in something hidden, and is open. */
export function isClosed(grant: Grant, path: string): boolean {
  const own = [...scratchFolders(grant), grant.home?.copiesFolder ?? []].flat();
  return grant.home !== undefined && isHidden(grant, path) && !own.some((folder) => isWithin(path, folder));
}

/** The refusal to report, if an absolute path exists and leads into the closed part of the home. */
export function closedAt(named: string, grant: Grant): Refusal | undefined {
  // A look at a share would send the user's credentials to whichever server was named.
  const path = isNetworkPath(named) ? undefined : realPathOf(named);
  if (!path || !grant.home || !isClosed(grant, path)) return undefined;
  const layer = deepestAt(grant.layers, path);
  if (layer?.kind === 'data') return undefined;
  // Opening the folder around a credential store would leave it hidden. And of a store, only what is needed is offered.
  const isExact = layer?.kind === 'credential' || (layer && !layer.isDirectory);
  return { path, reason: 'closed', folder: isExact ? path : grant.home.applicationAt(path) };
}

/** What the model is told of a closed path. */
export function closedRemark({ path, folder }: Refusal): string {
  return `${path} exists, but the sandbox closes the dotfiles and application data in the user's home. If the task needs it, call request_access with read set to ${folder}, or to just the path that you need.`;
}

/**
 * The closed paths that a command complained of. If it named none, those in the command itself: it may have kept
 * quiet, as `rm -f` and `test -e` do.
 * `directories` are where a relative path may have started.
 */
export function findClosedPaths(
  { output, command }: { readonly output: string; readonly command: string },
  directories: () => readonly string[],
  grant: Grant,
): Refusal[] {
  const { home } = grant;
  if (!home) return [];
  const closedIn = (lines: readonly string[]): Refusal[] => {
    const words = lines.flatMap((line) =>
      PATH_FORMS.flatMap((form) => [...line.matchAll(form)].map(([, word = '']) => word.trim().replace(/[:.]$/, ''))),
    );
    const bases = words.length > 0 ? directories() : [];
    const candidates = [...new Set(words)].flatMap((word) => {
      if (HOME_WORD.test(word)) return join(home.path, word.replace(HOME_WORD, ''));
      return isAbsolute(word) ? word : /[./\\]/.test(word) ? bases.map((base) => resolve(base, word)) : [];
    });
    return candidates.slice(0, MAX_CANDIDATES).flatMap((path) => closedAt(path, grant) ?? []);
  };
  const complaints = (COMPLAINT.test(output) ? stripVTControlCharacters(output).split(/[\r\n]+/) : [])
    .filter((line) => line.length < MAX_LINE_LENGTH && COMPLAINT.test(line))
    .slice(0, MAX_LINES);
  const named = closedIn(complaints);
  const mentionsHome = /~|HOME|USERPROFILE/.test(command) || command.includes(home.path);
  return named.length > 0 || !mentionsHome ? named : closedIn([command.slice(0, MAX_LINE_LENGTH)]);
}
