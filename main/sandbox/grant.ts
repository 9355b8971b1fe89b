import { lstatSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { deepestAt, isWithin, pathKey, samePath } from '../../app/paths.ts';
import type { Actor } from '../../app/sandbox.ts';
import type { PinnedPath, Withheld, WithheldReason } from '../../app/workspace.ts';
import { canAccess, realPathOf } from '../disk/look.ts';
import { credentialStores } from './credentials.ts';
import { findGitProtection } from './git-protection.ts';
import { type Policy, type Root, writableRoots } from './policy.ts';
import type { Scratch } from './scratch.ts';
import { Survey } from './survey.ts';

/** The real paths of the places that grants treat specially. */
export interface Places {
  readonly home: string;
  readonly configHome: string;
  readonly data: string;
  /** Holds each workspace's private temp and caches. */
  readonly scratch: string;
  readonly program: readonly string[];
}

/** The access to a path is that of the deepest layer at or above it. Without one, it is read-only. */
export interface Layer {
  readonly path: string;
  readonly access: 'write' | 'read' | 'hidden';
  readonly kind: Root['kind'] | 'program' | 'data' | 'credential' | 'git-config';
  readonly isDirectory: boolean;
  /** `device:inode`. */
  readonly identity: string;
}

/** What one actor may write, read and reach, at one revision and in one mode. It says nothing in `full-access`. */
export interface Grant {
  readonly policy: Policy;
  readonly actor: Actor;
  /** Shallowest first. */
  readonly layers: readonly Layer[];
  readonly withheld: readonly Withheld[];
  readonly scratch: Scratch;
  readonly network: boolean;
  /** Protected folders that do not exist yet, and protected files that must never come to. */
  readonly missingHooks: readonly string[];
  readonly forbidden: readonly string[];
  /** Whether the disk is still as it was when this grant was made. */
  isCurrent(): boolean;
}

export interface GrantRequest {
  readonly policy: Policy;
  readonly actor: Actor;
  readonly places: Places;
  readonly scratch: Scratch;
  readonly backend: GrantLimits;
}

/** What a backend is unable to express. Such roots are withheld. */
export interface GrantLimits {
  /** Whether it can take a subtree out of a writable root. */
  readonly canExclude: boolean;
  cannotGrant?(root: string): boolean;
}

export function pathsWith({ layers }: Grant, access: Layer['access']): string[] {
  return layers.filter((layer) => layer.access === access).map(({ path }) => path);
}

export function scratchFolders({ scratch }: Grant): string[] {
  return Object.values(scratch).filter((path) => path !== undefined);
}

/** The real path of the ssh-agent socket that a grant may reach, if there is one. */
export function sshAgentOf(
  { actor }: Grant,
  { SSH_AUTH_SOCK = '' }: Readonly<Record<string, string>>,
): string | undefined {
  return actor === 'person' && isAbsolute(SSH_AUTH_SOCK) ? realPathOf(SSH_AUTH_SOCK) : undefined;
}

function faultOf({ path, spelling }: PinnedPath, survey: Survey): WithheldReason | undefined {
  const real = survey.resolve(path);
  if (real === undefined) return 'missing';
  if (!samePath(real, path) || !samePath(survey.resolve(spelling) ?? path, path)) return 'moved';
  if (!survey.entry(path)?.isDirectory()) return 'missing';
  return canAccess(path) ? undefined : 'unreadable';
}

class Layers {
  private readonly byKey = new Map<string, Layer>();

  list(): Layer[] {
    return [...this.byKey.values()];
  }

  /** The first layer for a path stands. */
  add(path: string | undefined, access: Layer['access'], kind: Layer['kind']): void {
    if (path === undefined || this.byKey.has(pathKey(path))) return;
    const stats = lstatSync(path, { bigint: true, throwIfNoEntry: false });
    if (!stats) return;
    this.byKey.set(pathKey(path), {
      path,
      access,
      kind,
      isDirectory: stats.isDirectory(),
      identity: `${stats.dev}:${stats.ino}`,
    });
  }
}

/** Lays out all but Git's protection, which costs the most to find and withholds nothing. Gives what is withheld. */
export function layRoots(
  { policy, actor, places, backend }: GrantRequest,
  survey: Survey = new Survey(),
  layers: Layers = new Layers(),
): Withheld[] {
  const withheld = new Map<string, WithheldReason>();
  const roots = writableRoots(policy);
  for (const folder of [...policy.members, ...roots]) {
    const fault = faultOf(folder, survey);
    if (fault) withheld.set(folder.path, fault);
  }
  // Looked at so that the grant lapses when a former directory that a session still uses comes or goes.
  survey.entry(policy.cwd);

  layers.add(places.data, 'hidden', 'data');
  for (const path of places.program) layers.add(path, 'read', 'program');
  for (const { path, access } of policy.members) {
    // Also when it is withheld: as long as its folder is there, a writable member around it must not open it up.
    if (access === 'read' && survey.resolve(path) === path) layers.add(path, 'read', 'member');
  }
  if (actor === 'agent') {
    for (const store of credentialStores(places.home, places.configHome)) {
      const path = survey.resolve(store);
      // Adding a credential store itself is an explicit choice, unlike adding a folder that happens to hold one.
      if (!roots.some((root) => root.path === path)) layers.add(path, 'hidden', 'credential');
    }
  }

  const exclusions = layers.list();
  for (const { path, kind } of roots.filter((root) => !withheld.has(root.path))) {
    const excluded = backend.canExclude ? undefined : exclusions.find((layer) => isWithin(layer.path, path));
    if ([places.data, ...places.program].some((own) => isWithin(path, own))) withheld.set(path, 'protected');
    else if (backend.cannotGrant?.(path)) withheld.set(path, 'not-grantable');
    else if (excluded) withheld.set(path, excluded.kind === 'member' ? 'holds-read-only' : 'holds-protected');
    else layers.add(path, 'write', kind);
  }
  return [...withheld].map(([path, reason]) => ({ path, reason }));
}

/** Holds a policy against the disk as it is now. What is missing or has moved is withheld, and the rest is granted. */
export function makeGrant(request: GrantRequest): Grant {
  const { policy, actor, places, scratch, backend } = request;
  const survey = new Survey();
  const layers = new Layers();
  const withheld = layRoots(request, survey, layers);

  const granted = layers.list();
  const isWritable = (path: string): boolean => deepestAt(granted, path)?.access === 'write';
  const guardedRoots =
    actor === 'agent' && backend.canExclude && policy.mode !== 'full-access'
      ? writableRoots(policy)
          .map(({ path }) => path)
          .filter(isWritable)
      : [];
  const git = findGitProtection(guardedRoots, places.home, survey);
  for (const path of git.readOnly.map((named) => survey.resolve(named))) {
    if (path !== undefined && isWritable(path)) layers.add(path, 'read', 'git-config');
  }

  const isAbsent = (path: string): boolean => isWritable(path) && !survey.entry(path);
  return Object.freeze({
    policy,
    actor,
    layers: layers.list().sort((a, b) => a.path.length - b.path.length),
    withheld,
    scratch: {
      temp: scratch.temp,
      cache: policy.mode === 'read-only' ? undefined : scratch.cache,
      history: policy.mode === 'read-only' || actor === 'agent' ? undefined : scratch.history,
    },
    network: actor === 'person' || policy.network,
    missingHooks: git.hookFolders.filter(isAbsent),
    forbidden: git.forbidden.filter(isAbsent),
    isCurrent: () => survey.holds(),
  });
}
