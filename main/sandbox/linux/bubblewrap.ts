import { lstatSync, unlinkSync } from 'node:fs';
import { isNetworkOpen } from '../../../app/network.ts';
import type { Backend } from '../backend.ts';
import type { Variables } from '../environment.ts';
import type { Grant } from '../grant.ts';
import { keepArguments, shownEntries } from './bubblewrap-home.ts';
import {
  linkArguments,
  mountArguments,
  mountedLayers,
  mountPointsInTemp,
  runtimeInside,
  type Surroundings,
  scratchInside,
  socketInside,
} from './bubblewrap-mounts.ts';
import { ABI, allow, gapsAt, reachableSockets, rightsAt } from './landlock-rights.ts';

export interface BubblewrapSystem {
  readonly bwrap: string;
  readonly launcher: string;
  /** 0 without Landlock. Where there is one, it closes what mounts and namespaces leave open. */
  readonly landlockAbi: number;
  /** Asked at each launch. */
  readonly surroundings: () => Surroundings;
}

/** Closes outside sockets. As any rule set does, it also forbids mounting, and with it the shedding of mounts. */
function landlockOnTop(grant: Grant, variables: Variables, abi: number): string[] {
  if (abi < ABI.refer) return [];
  const { refer, connectByPath, scopes } = rightsAt(abi);
  // Terminals share sockets in the temp, as tmux does. The agent must not reach them: they carry a person's rights.
  const sockets = [
    ...reachableSockets(grant, variables).map(socketInside),
    ...(grant.actor === 'person' ? ['/tmp'] : []),
  ];
  return [
    ...['--landlock', refer | connectByPath, 0, scopes].map(String),
    ...allow('--allow', refer, ['/']),
    ...allow('--allow-try', connectByPath, sockets),
  ];
}

/** The outer launcher waits for the whole tree; the inner one is its init, and applies Landlock. */
export function bubblewrap({ bwrap, launcher, landlockAbi: abi, surroundings }: BubblewrapSystem): Backend {
  return {
    name: 'bubblewrap',
    gaps: gapsAt(abi, [
      ['abstract-sockets', ABI.scopes],
      ['later-sockets', ABI.pathSockets],
    ]),
    needsConsent: false,
    canExclude: true,
    mountsCopies: true,
    offline: 'loopback',
    scratchInside,
    variablesInside: (variables) => ({
      ...variables,
      XDG_RUNTIME_DIR: runtimeInside(variables),
      ...(variables.SSH_AUTH_SOCK && { SSH_AUTH_SOCK: socketInside(variables.SSH_AUTH_SOCK) }),
    }),

    prepare(grant) {
      // An earlier sandbox may have left a link there, and bubblewrap would follow it.
      for (const path of mountPointsInTemp(grant)) {
        if (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) unlinkSync(path);
      }
      return undefined;
    },

    confine(grant, { variables, innermost }) {
      const around = surroundings();
      // A kernel with Landlock is new enough for the launcher's own mounts.
      const shown = shownEntries(grant, around.exposedSockets, abi > 0);
      const verified = mountedLayers(grant).filter(({ access, kind }) => access === 'write' || kind === 'member');
      return [
        ...keepArguments(grant),
        ...['--wrapper', '--', bwrap, '--die-with-parent', '--unshare-pid', '--as-pid-1', '--unshare-ipc'],
        ...(isNetworkOpen(grant.network) ? [] : ['--unshare-net']),
        // Started by root, bubblewrap keeps its capabilities unless it is told not to.
        ...['--cap-drop', 'ALL'],
        ...mountArguments(grant, variables, around, shown),
        ...['--chdir', '/', '--', launcher],
        ...verified.flatMap(({ identity, path }) => ['--mounted', identity, path]),
        ...(shown.pending ? ['--await-removal', shown.pending] : []),
        ...linkArguments(grant, variables, around),
        ...landlockOnTop(grant, variables, abi),
        '--drop-privileges',
        ...innermost,
      ];
    },
  };
}
