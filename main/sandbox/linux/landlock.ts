import { isNetworkOpen } from '../../../app/network.ts';
import type { Backend } from '../backend.ts';
import { pathsWith, scratchFolders } from '../grant.ts';
import { readAllowlist } from '../read-allowlist.ts';
import { ABI, allow, reachableSockets, remainingGaps, rightsForAbi } from './landlock-rights.ts';

const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty', 'ptmx', 'pts', 'shm'].map(
  (name) => `/dev/${name}`,
);

/**
 * The Landlock backend, for systems that forbid user namespaces. The launcher restricts its child, and supervises the
 * child from outside the restriction.
 */
export function landlock(abi: number, namesIn: (folder: string) => string[]): Backend {
  const rights = rightsForAbi(abi);
  const readWrite = rights.readFile | rights.write | rights.refer;
  return {
    name: 'landlock',
    gaps: remainingGaps(abi, [
      // Each gap is followed by the ABI version that fixes it, if any version does.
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
    canProtectSubpaths: false,
    // Before ABI 4, Landlock cannot block the network, so it stays on whatever the policy says.
    networkWhenOff: abi < ABI.tcp ? 'on' : 'off',
    variablesInside: (variables) => ({ ...variables, XDG_RUNTIME_DIR: variables.TMPDIR as string }),

    confine(grant, { variables, innerLauncherArgs }) {
      const sockets = [
        ...reachableSockets(grant, variables),
        ...(grant.actor === 'person' ? [grant.scratch.temp] : []),
      ];
      const deniedByDefault = readWrite | rights.makeDevices | rights.ioctl | rights.connectByPath;
      return [
        ...['--landlock', deniedByDefault, isNetworkOpen(grant.network) ? 0 : rights.network, rights.scopes].map(
          String,
        ),
        // /dev is not readable as a whole, because root could read entire disks there.
        ...allow('--allow-try', rights.readFile, readAllowlist(grant, ['/'], namesIn, ['/dev'])),
        ...allow('--allow-try', readWrite | rights.ioctl, DEVICES),
        ...allow('--allow', readWrite, [...pathsWith(grant, 'write'), ...scratchFolders(grant)]),
        ...allow('--allow-try', rights.connectByPath, sockets),
        '--drop-privileges',
        ...innerLauncherArgs,
      ];
    },
  };
}
