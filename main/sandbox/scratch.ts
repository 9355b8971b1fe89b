import { copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { chmod, lstat, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';

/** A workspace's private folders. They last between commands and restarts, until the user clears them. */
export interface Scratch {
  readonly temp: string;
  readonly cache?: string;
  /** Shell history. It is for terminals alone, since people type secrets. */
  readonly history?: string;
}

/** Visits a tree without following links. Work in it may be running, so what vanishes on the way is skipped. */
async function walk(path: string, visit: (path: string, size: number, isDirectory: boolean) => unknown): Promise<void> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) return;
  await visit(path, stats.size, stats.isDirectory());
  const names = stats.isDirectory() ? await readdir(path).catch(() => []) : [];
  await Promise.all(names.map((name) => walk(join(path, name), visit)));
}

/** On Windows, a link to a file takes a privilege that users do not have. */
function share(file: string, place: string): void {
  if (process.platform === 'win32') copyFileSync(file, place);
  else symlinkSync(file, place);
}

/** Windows lets go of a folder only a moment after its last process, or a virus scanner, has. */
export const removeTree = (folder: string): Promise<void> =>
  rm(folder, { recursive: true, force: true, maxRetries: 10 });

export class ScratchSpace {
  constructor(
    private readonly root: string,
    private readonly cargoHome: string,
  ) {}

  of(id: string): Required<Scratch> {
    const folder = join(this.root, id);
    return { temp: join(folder, 'tmp'), cache: join(folder, 'cache'), history: join(folder, 'history') };
  }

  prepare({ temp, cache, history }: Scratch): void {
    // Only a cache that no sandbox has seen is written into: in any other, a link could lead the write elsewhere.
    if (cache && !existsSync(cache)) {
      // Cargo keeps its settings, such as a mirror, in the same folder as its cache.
      mkdirSync(join(cache, 'cargo'), { recursive: true, mode: 0o700 });
      for (const name of ['config.toml', 'config'].filter((file) => existsSync(join(this.cargoHome, file)))) {
        share(join(this.cargoHome, name), join(cache, 'cargo', name));
      }
    }
    for (const folder of [temp, history]) if (folder) mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  async size(id: string): Promise<number> {
    const { temp, cache } = this.of(id);
    let bytes = 0;
    for (const folder of [temp, cache]) {
      await walk(folder, (_path, size, isDirectory) => {
        if (!isDirectory) bytes += size;
      });
    }
    return bytes;
  }

  /** Only while nothing runs in it. */
  async clear(id: string): Promise<void> {
    const folder = join(this.root, id);
    // Go makes its module cache read-only.
    await walk(folder, (path, _size, isDirectory) => isDirectory && chmod(path, 0o700));
    await removeTree(folder);
  }
}
