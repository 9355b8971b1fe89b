import { execFile } from 'node:child_process';
import { constants, existsSync, readFileSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { promisify } from 'node:util';
import type { Translate } from '../../../app/messages/index.ts';
import type { BackendError } from '../../../app/sandbox.ts';
import { canAccess, namesIn, realPathOf } from '../../disk/read.ts';
import type { Backend } from '../backend.ts';
import { bubblewrap } from './bubblewrap.ts';
import type { Surroundings } from './bubblewrap-mounts.ts';
import { landlock } from './landlock.ts';
import { ABI } from './landlock-rights.ts';

function listeningSockets(): string[] {
  const named = readFileSync('/proc/net/unix', 'utf8').matchAll(/^(?:\S+\s+){7}(\/.*)$/gm);
  const paths = [...named].flatMap(([, path]) => realPathOf(path as string) ?? []);
  return [...new Set(paths)].filter((path) => statSync(path, { throwIfNoEntry: false })?.isSocket());
}

export function surroundingsAt(landlockAbi: number): Surroundings {
  return {
    foreignConfig: process.getuid?.() === 0 ? [] : ['/etc/ssh/ssh_config.d'].filter(existsSync),
    exposedSockets: landlockAbi < ABI.pathSockets ? listeningSockets() : [],
    resolverConfig: realPathOf('/etc/resolv.conf'),
    realPathOf,
  };
}

/** A `bwrap` inside a member is passed over, unless it is the system's: a sandbox could have put it there. */
function findBwrap(isInMember: (path: string) => boolean): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => realPathOf(join(folder, 'bwrap')) ?? [])
    .find((path) => canAccess(path, constants.X_OK) && (path.startsWith('/usr/') || !isInMember(path)));
}

/** This system's backends, best first, with a fault in the place of each one that is not there. */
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
      ? bubblewrap({ bwrap, launcher, landlockAbi, surroundings: () => surroundingsAt(landlockAbi) })
      : { backend: 'bubblewrap', cause: t('fault.noBwrap'), remedy: t('fault.noBwrap.remedy') },
    // Before REFER, no file could be moved between folders, which breaks ordinary builds.
    landlockAbi >= ABI.refer
      ? landlock(landlockAbi, namesIn)
      : { backend: 'landlock', cause: t('fault.noLandlock'), remedy: t('fault.noLandlock.remedy') },
  ];
}
