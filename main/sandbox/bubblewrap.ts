import { dirname, join } from 'node:path';
import { deepestAt, isWithin, segmentsOf } from '../../app/paths.ts';
import type { Backend } from './backend.ts';
import type { Variables } from './environment.ts';
import type { Grant, Layer } from './grant.ts';
import { ABI, allow, reachableSockets, rightsAt } from './landlock-rights.ts';
import type { Scratch } from './scratch.ts';

export interface BubblewrapSystem {
  readonly bwrap: string;
  readonly launcher: string;
  /** 0 without Landlock. Where there is one, it closes what mounts and namespaces leave open. */
  readonly landlockAbi: number;
  /** Root-owned config that ssh refuses in a user namespace, where its owner appears as nobody. */
  readonly foreignConfig: readonly string[];
  readonly listeningSockets: () => string[];
  readonly realPathOf: (path: string) => string | undefined;
}

/** One mount: where it goes, and bubblewrap's arguments for it. */
type Mount = readonly [target: string, ...args: string[]];

/** What programs need from /run. The rest of it, with the desktop bus and the Docker socket, is left out. */
const FROM_RUN = ['current-system', 'opengl-driver', 'media', 'mount', 'host'].map((name) => `/run/${name}`);

const bind = (option: string, source: string, target = source): Mount => [target, option, source, target];

function scratchInside({ cache, history }: Scratch): Scratch {
  return { temp: '/tmp', cache: cache && '/run/banyan/cache', history: history && '/run/banyan/history' };
}

function mountOf({ path, access, isDirectory }: Layer): Mount {
  if (access === 'hidden') return isDirectory ? [path, '--tmpfs', path] : bind('--ro-bind', '/dev/null', path);
  return bind(access === 'write' ? '--bind' : '--ro-bind', path);
}

/**
 * The folders that could be renamed to carry a layer away from its path, and so out of the next grant. A mount point
 * cannot be renamed, even when a later mount covers it. Covered, it does not make `mv` cross a device either.
 */
function pinsFor(layers: readonly Layer[], mounted: readonly Layer[]): string[] {
  const pins = new Set<string>();
  for (const layer of layers) {
    for (let path = layer.path; path !== '/'; path = dirname(path)) {
      if (deepestAt(layers, dirname(path))?.access === 'write') pins.add(path);
    }
  }
  for (const { path } of mounted) pins.delete(path);
  return [...pins];
}

/** Brings back, read-only, what the work needs from below the private /tmp and /run. */
function revealed(grant: Grant, variables: Variables, { realPathOf }: BubblewrapSystem): Mount[] {
  const { members, formerDirectories, cwd } = grant.policy;
  const folders = [
    ...[cwd, ...formerDirectories, ...members.map(({ spelling }) => spelling)],
    ...grant.layers.filter(({ access }) => access !== 'hidden').map(({ path }) => path),
    ...(variables.PATH?.split(':') ?? []),
    ...FROM_RUN,
  ];
  // The whole top folder, so that a write beside a member is refused rather than diverted to the private temp.
  const tops = folders
    .filter((path) => path.startsWith('/tmp/'))
    .map((path) => join('/tmp', segmentsOf(path)[1] ?? ''));
  const services = [realPathOf('/etc/resolv.conf') ?? '', ...reachableSockets(grant, variables)];
  const wanted = [...tops, ...folders.filter((path) => path.startsWith('/run/')), ...services];
  const outermost = wanted.filter((path) => !wanted.some((other) => other !== path && other && isWithin(path, other)));
  return [...new Set(outermost)]
    .filter((path) => /^\/(tmp|run)\/./.test(path))
    .map((path) => bind('--ro-bind-try', path));
}

/** Without Landlock's control of sockets, those that are listening now are covered up, one by one. */
function coveredSockets(
  grant: Grant,
  variables: Variables,
  shown: readonly Mount[],
  system: BubblewrapSystem,
): Mount[] {
  if (system.landlockAbi >= ABI.pathSockets) return [];
  const reachable = reachableSockets(grant, variables);
  const isVisible = (path: string): boolean =>
    !/^\/(tmp|run|dev)\//.test(path) || shown.some(([target]) => isWithin(path, target));
  return system
    .listeningSockets()
    .filter((path) => isVisible(path) && !reachable.some((allowed) => isWithin(path, allowed)))
    .filter((path) => (deepestAt(grant.layers, path)?.access ?? 'read') === 'read')
    .map((path) => bind('--ro-bind', '/dev/null', path));
}

function landlockOnTop(grant: Grant, variables: Variables, abi: number): string[] {
  if (abi < ABI.refer) return [];
  const { refer, connectByPath, scopes } = rightsAt(abi);
  // Terminals share sockets in the temp, as tmux does. The agent must not reach them: they carry a person's rights.
  const sockets = [...reachableSockets(grant, variables), ...(grant.actor === 'person' ? ['/tmp'] : [])];
  return [
    ...['--landlock', refer | connectByPath, 0, scopes].map(String),
    ...allow('--allow', refer, ['/']),
    ...allow('--allow-try', connectByPath, sockets),
  ];
}

function mountArguments(
  grant: Grant,
  mounted: readonly Layer[],
  variables: Variables,
  system: BubblewrapSystem,
): string[] {
  const inside = scratchInside(grant.scratch);
  const shown = revealed(grant, variables, system);
  const isInPrivateTemp = (path: string): boolean =>
    isWithin(path, '/tmp') &&
    ![...shown, ...mounted.filter((layer) => layer.access !== 'hidden').map(mountOf)].some(
      ([target]) => target !== '/' && isWithin(path, target),
    );
  const present = mounted.filter(({ path }) => !isInPrivateTemp(path));
  const mounts: Mount[] = [
    ['/dev', '--dev', '/dev'],
    ['/proc', '--proc', '/proc'],
    ['/run', '--tmpfs', '/run'],
    bind('--ro-bind-try', '/sys'),
    ...(['temp', 'cache', 'history'] as const).flatMap((name) =>
      grant.scratch[name] ? [bind('--bind', grant.scratch[name], inside[name])] : [],
    ),
    ...shown.filter(([target]) => !present.some(({ path }) => path !== '/' && isWithin(target, path))),
    ...system.foreignConfig.map((path): Mount => [path, '--tmpfs', path]),
    ...present.map(mountOf),
    ...coveredSockets(grant, variables, shown, system),
  ];
  const emptied = mounts.filter(
    ([target, option]) => option === '--tmpfs' && mounts.findLast(([other]) => other === target)?.[1] === option,
  );
  return [
    ...['--ro-bind', '/', '/'],
    ...pinsFor(grant.layers, mounted).flatMap((path) => ['--ro-bind', path, path]),
    // Shallowest first, so that the deepest decides.
    ...mounts.sort(([a], [b]) => a.length - b.length).flatMap(([, ...args]) => args),
    ...emptied.flatMap(([target]) => ['--remount-ro', target]),
  ];
}

/** The outer launcher waits for the whole tree; the inner one is its init, and applies Landlock. */
export function bubblewrap(system: BubblewrapSystem): Backend {
  const abi = system.landlockAbi;
  return {
    name: 'bubblewrap',
    gaps: [
      ...(abi < ABI.scopes ? ['abstract-sockets' as const] : []),
      ...(abi < ABI.pathSockets ? ['later-sockets' as const] : []),
    ],
    needsConsent: false,
    canExclude: true,
    offline: 'loopback',
    scratchInside,

    confine(grant, variables, innermost) {
      // A writable root inside another needs no mount, and with one, moving files between them would fail.
      const mounted = grant.layers.filter(({ path, access }) => {
        const outer = path === '/' ? undefined : deepestAt(grant.layers, dirname(path));
        return access !== 'write' || outer?.access !== 'write' || outer.path === '/';
      });
      const verified = mounted.filter(({ access, kind }) => access === 'write' || kind === 'member');
      return [
        ...['--wrapper', '--', system.bwrap, '--die-with-parent', '--unshare-pid', '--as-pid-1', '--unshare-ipc'],
        ...(grant.network ? [] : ['--unshare-net']),
        // Started by root, bubblewrap keeps its capabilities unless it is told not to.
        ...['--cap-drop', 'ALL'],
        ...mountArguments(grant, mounted, variables, system),
        ...['--chdir', '/', '--', system.launcher],
        ...verified.flatMap(({ identity, path }) => ['--mounted', identity, path]),
        ...landlockOnTop(grant, variables, abi),
        '--drop-privileges',
        ...innermost,
      ];
    },
  };
}
