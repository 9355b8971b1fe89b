import { execFile } from 'node:child_process';
import { constants, existsSync, readFileSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import type { Translate } from '../../../app/messages/index.ts';
import type { BackendError } from '../../../app/sandbox.ts';
import { canAccess, namesIn, realPathOf } from '../../disk/read.ts';
import type { Backend } from '../backend.ts';
import { bubblewrap } from './bubblewrap.ts';
import type { SystemFacts } from './bubblewrap-mounts.ts';
import { landlock } from './landlock.ts';
import { ABI } from './landlock-rights.ts';

function listeningSockets(): string[] {
  const named = readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+\s+){7}(\/.*)$/gm);
  const paths = [...named].flatMap(([, path]) => realPathOf(path as string) ?? []);
  return [...new Set(paths)].filter((path) => statSync(path, { throwIfNoEntry: false })?.isSocket());
}

/** Reads the facts about this machine that bubblewrap's mounts depend on. */
export function readSystemFacts(landlockAbi: number): SystemFacts {
  return {
    rootOwnedConfig: process.getuid?.() === 0 ? [] : ['/etc/ssh/ssh_config.d'].filter(existsSync),
    exposedSockets: landlockAbi < ABI.pathSockets ? listeningSockets() : [],
    resolverConfig: realPathOf('/etc/resolv.conf'),
    realPathOf,
  };
}

/**
 * Finds `bwrap` on PATH. A `bwrap` inside a member is skipped, because a sandbox could have put it there. One under
 * /usr is accepted even if a member contains it.
 */
function findBwrap(isInMember: (path: string) => boolean): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => realPathOf(join(folder, 'bwrap')) ?? [])
    .find((path) => canAccess(path, constants.X_OK) && (path.startsWith('/usr/') || !isInMember(path)));
}

/** Returns the Linux backends, best first. A backend that is unavailable is replaced by the reason why. */
export async function linuxBackends(
  launcher: string,
  isInMember: (path: string) => boolean,
  t: Translate,
): Promise<(Backend | BackendError)[]> {
  let landlockAbi: number;
  try {
    landlockAbi = Number((await promisify(execFile)(launcher, ['--abi'])).stdout);
  } catch (error) {
    return [
      { backend: null, cause: t('fault.noLauncher', { detail: String(error) }), remedy: t('fault.noLauncher.remedy') },
    ];
  }
  const bwrap = findBwrap(isInMember);
  return [
    bwrap
      ? bubblewrap({ bwrap, launcher, landlockAbi, systemFacts: () => readSystemFacts(landlockAbi) })
      : { backend: 'bubblewrap', cause: t('fault.noBwrap'), remedy: t('fault.noBwrap.remedy') },
    // Without the REFER right, no file could be moved between folders, which breaks ordinary builds.
    landlockAbi >= ABI.refer
      ? landlock(landlockAbi, namesIn)
      : { backend: 'landlock', cause: t('fault.noLandlock'), remedy: t('fault.noLandlock.remedy') },
  ];
}
