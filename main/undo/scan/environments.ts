// Finds the installed packages in a Python or conda environment. An environment can be created in any folder, including
// a project's own, so its `lib` and `bin` may also hold a person's files. Those folders are never skipped as a whole.
import { join, relative, sep } from 'node:path';
import { namesIn, readRegularFile, tryLstat } from '../../disk/read.ts';

export interface Environment {
  readonly folder: string;
  /** Changes whenever conda installs or removes a package. */
  readonly stamp: string;
  /** The absolute paths of the files that conda installed, except those in `site-packages`. */
  readonly condaFiles: ReadonlySet<string>;
}

const CONDA_RECORDS = 'conda-meta';
/** Matches a path relative to the environment. */
const SITE_PACKAGES = /^(Lib|lib(64)?\/(python|pypy)[^/]*)\/site-packages(\/|$)/;
const MAX_RECORD_BYTES = 64 * 2 ** 20;

/** The last result for each environment, because parsing conda's records takes far longer than a scan. */
const cache = new Map<string, Environment>();

/** Whether a folder that holds these names is an environment. */
export const isEnvironment = (names: readonly string[]): boolean =>
  names.includes('pyvenv.cfg') || names.includes(CONDA_RECORDS);

/** The files that one of conda's package records lists. A damaged record lists none, so its files are copied. */
function filesInRecord(path: string): string[] {
  try {
    const { files } = JSON.parse(readRegularFile(path, MAX_RECORD_BYTES)?.bytes.toString() ?? '');
    return Array.isArray(files) ? files.filter((name) => typeof name === 'string') : [];
  } catch {
    return [];
  }
}

export function readEnvironment(folder: string): Environment {
  const records = join(folder, CONDA_RECORDS);
  const stats = tryLstat(records);
  const stamp = stats?.isDirectory() ? `${stats.ino} ${stats.ctimeMs}` : '';
  const cached = cache.get(folder);
  if (cached?.stamp === stamp) return cached;
  const names = (stamp ? namesIn(records) : [])
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => filesInRecord(join(records, name)).filter((file) => !SITE_PACKAGES.test(file)));
  const environment = { folder, stamp, condaFiles: new Set(names.map((name) => join(folder, name))) };
  cache.set(folder, environment);
  return environment;
}

/** Whether a folder in an environment belongs to its package manager. `siblings` are the names beside the folder. */
export function isPackageFolder({ folder }: Environment, path: string, siblings: readonly string[]): boolean {
  const name = relative(folder, path).replaceAll(sep, '/');
  // Only a conda installation has `condabin`, and its `pkgs` is the download cache.
  return SITE_PACKAGES.test(name) || name === CONDA_RECORDS || (name === 'pkgs' && siblings.includes('condabin'));
}
