import { constants, statSync } from 'node:fs';
import { access, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../../app/failure.ts';
import { isNetworkPath, isWithin, samePath } from '../../app/paths.ts';
import type { PinnedPath } from '../../app/workspace.ts';
import { codeOf } from '../disk/error-code.ts';
import type { Places } from '../disk/places.ts';
import { realPathOf } from '../disk/read.ts';
import { credentialStores } from './credential-stores.ts';
import { candidatePaths } from './typed-path.ts';

/** A sandbox has its own copy of these, so a grant in them could not mean what it says. */
const KERNEL_FOLDERS = /^\/(proc|sys|dev(?!\/shm\/))(\/|$)/;

const isAbsent = (error: unknown): boolean => ['ENOENT', 'ENOTDIR'].includes(codeOf(error));

/** Turns paths that a person gave into pinned directories. */
export class Folders {
  constructor(private readonly places: Pick<Places, 'home' | 'configHome' | 'data'>) {}

  candidatePaths(text: string): [string, ...string[]] {
    return candidatePaths(text, this.places.home, process.platform === 'win32');
  }

  pin(text: string): Promise<PinnedPath> {
    return this.pinEntry(text, { allowsFile: false });
  }

  /** A file or folder to open in the hidden part of the home. The home itself would open all of it, and is refused. */
  async pinReadable(text: string): Promise<PinnedPath> {
    const pinned = await this.pinEntry(text, { allowsFile: true });
    if (isWithin(this.places.home, pinned.path)) {
      throw new Failure('invalid', 'failure.readableHome', { path: pinned.spelling });
    }
    return pinned;
  }

  private async pinEntry(text: string, { allowsFile }: { readonly allowsFile: boolean }): Promise<PinnedPath> {
    const candidates = this.candidatePaths(text);
    for (const spelling of candidates) {
      try {
        // A model or an imported file may have named it, and a mere look would send the user's credentials there.
        const path = isNetworkPath(spelling) ? spelling : await realpath(spelling);
        // No Windows sandbox can confine writes to another machine. A mapped drive resolves to such a path.
        if (isNetworkPath(path))
          throw new Failure('invalid', 'failure.networkFolder', { path: spelling, target: path });
        const stats = await stat(path);
        const isFile = allowsFile && stats.isFile();
        if (!isFile && !stats.isDirectory()) throw new Failure('invalid', 'failure.notFolder', { path: spelling });
        if (isWithin(path, this.places.data) || KERNEL_FOLDERS.test(path)) {
          throw new Failure('invalid', 'failure.reservedFolder', { path: spelling });
        }
        await access(path, isFile ? constants.R_OK : constants.R_OK | constants.X_OK);
        return { path, spelling };
      } catch (error) {
        if (error instanceof Failure) throw error;
        if (isAbsent(error)) continue;
        throw new Failure('invalid', 'failure.unreadableFolder', { path: spelling, detail: codeOf(error) });
      }
    }
    throw new Failure('invalid', 'failure.missingFolder', { path: candidates[0] });
  }

  /** The real path of anything, whether or not it exists: links are resolved as far as they go. */
  async locate(text: string): Promise<string> {
    const resolve = (path: string): Promise<string> =>
      realpath(path).catch(async () =>
        dirname(path) === path ? path : join(await resolve(dirname(path)), basename(path)),
      );
    return this.pin(text).then(
      ({ path }) => path,
      () => resolve(this.candidatePaths(text)[0]),
    );
  }

  /** For a readable path. Single files, and whole entries of the home, are where rc files, histories and tokens are. */
  mayHoldCredentials(path: string): boolean {
    const isFile = statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
    return isFile || samePath(dirname(path), this.places.home) || this.isBroad(path);
  }

  /** Whether granting it deserves a second thought: a whole drive, the home folder, or a credential store. */
  isBroad(path: string): boolean {
    const { home, configHome } = this.places;
    return (
      dirname(path) === path ||
      isWithin(home, path) ||
      credentialStores(home, configHome).some((store) => isWithin(path, realPathOf(store) ?? store)) ||
      /^\/(mnt|Volumes|(run\/)?media\/[^/]+)\/[^/]+$/.test(path)
    );
  }
}
