import { isNetworkOpen } from '../../../app/network.ts';
import type { Backend } from '../backend.ts';
import { pathsWith, scratchFolders } from '../grant.ts';
import { readAllowlist } from '../read-allowlist.ts';
import { ABI, allow, gapsAt, reachableSockets, rightsAt } from './landlock-rights.ts';

const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty', 'ptmx', 'pts', 'shm'].map(
  (name) => `/dev/${name}`,
);

/**
 * The Landlock backend, for systems that forbid user namespaces. The launcher restricts its child, and supervises the
 * child from outside the restriction.
 */
export function landlock(abi: number, namesIn: (folder: string) => string[]): Backend {
  const rights = rightsAt(abi);
  const readWrite = rights.readFile | rights.write | rights.refer;
  return {
    name: 'landlock',
    gaps: gapsAt(abi, [
      ['metadata'],
      ['truncate', ABI.truncate],
      ['git-config'],
      ['path-sockets', ABI.pathSockets],
      ['abstract-sockets', ABI.scopes],
      ['signals', ABI.scopes],
      [abi < ABI.tcp ? 'tcp' : 'no-loopback'],
      ['udp', ABI.udp],
      ['other-protocols'],
      ['names-visible'],
      ['shared-memory'],
    ]),
    needsConsent: true,
    canExclude: false,
    offline: abi < ABI.tcp ? 'on' : 'off',
    variablesInside: (variables) => ({ ...variables, XDG_RUNTIME_DIR: variables.TMPDIR as string }),

    confine(grant, { variables, innermost }) {
      const sockets = [
        ...reachableSockets(grant, variables),
        ...(grant.actor === 'person' ? [grant.scratch.temp] : []),
      ];
      const handled = readWrite | rights.makeDevices | rights.ioctl | rights.connectByPath;
      return [
        ...['--landlock', handled, isNetworkOpen(grant.network) ? 0 : rights.network, rights.scopes].map(String),
        // /dev is not readable as a whole, because root could read entire disks there.
        ...allow('--allow-try', rights.readFile, readAllowlist(grant, ['/'], namesIn, ['/dev'])),
        ...allow('--allow-try', readWrite | rights.ioctl, DEVICES),
        ...allow('--allow', readWrite, [...pathsWith(grant, 'write'), ...scratchFolders(grant)]),
        ...allow('--allow-try', rights.connectByPath, sockets),
        '--drop-privileges',
        ...innermost,
      ];
    },
  };
}
