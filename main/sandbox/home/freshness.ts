// Tells whether the home has changed in a way that matters to a running sandbox. Most changes do not: histories and
// other dotfiles are rewritten all day, and are closed whatever happens to them.
import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { deepestAt } from '../../../app/paths.ts';
import { namesIn } from '../../disk/read.ts';
import type { Layer } from '../layers.ts';
import { type ClosedHome, isExposed } from './closed-home.ts';
import { hiddenEntryOf } from './hidden-part.ts';
import type { HomeWatch } from './watch.ts';

/** The home's layers, as they were laid at one moment. */
export interface HomeState {
  readonly home: ClosedHome;
  readonly layers: readonly Layer[];
  readonly watch: HomeWatch;
}

/** `behind`: a new sandbox would show more, or something newer. `unsafe`: the running one shows what it should not. */
export type Freshness = 'current' | 'behind' | 'unsafe';

export interface OrdinaryEntry {
  readonly path: string;
  readonly kind: 'folder' | 'file' | 'link';
  readonly inode: number;
}

/** The entries of the home that are not hidden by name, without sockets and mounts that have stopped answering. */
export function ordinaryEntries(home: string): OrdinaryEntry[] {
  return namesIn(home)
    .map((name) => join(home, name))
    .filter((path) => !hiddenEntryOf(home, path))
    .flatMap((path): OrdinaryEntry[] => {
      try {
        const stats = lstatSync(path);
        const kind = stats.isDirectory() ? 'folder' : stats.isFile() ? 'file' : stats.isSymbolicLink() && 'link';
        return kind ? [{ path, kind, inode: stats.ino }] : [];
      } catch {
        return [];
      }
    });
}

/** All that decides what a sandbox shows, as one text. */
function viewOf({ home, layers }: HomeState): string {
  const isWritable = deepestAt(layers, home.path)?.access === 'write';
  // A writable home is shown as it is, so there it is the hidden entries that need a mount each.
  const mounted = layers
    .filter(({ path, access }) => access !== 'hidden' || isWritable || isExposed(layers, home.path, path))
    .map(({ path, identity, copy }) => [path, copy ?? identity]);
  return JSON.stringify([mounted.sort(), home.links, home.variables, isWritable ? [] : ordinaryEntries(home.path)]);
}

export class HomeFreshness {
  private readonly view: string;
  private watch: HomeWatch;
  private verdict: Freshness = 'current';
  private isWriting = false;

  /** `layAgain` reads the home afresh. `write` writes its copies of settings. */
  constructor(
    private readonly first: HomeState,
    private readonly layAgain: () => HomeState,
    private readonly write: (home: ClosedHome) => void,
  ) {
    this.view = viewOf(first);
    this.watch = first.watch;
  }

  /** A grant that is only looked at writes nothing: it may be older than the one that is running. */
  startWriting(): void {
    this.write(this.first.home);
    this.isWriting = true;
  }

  /** Costs a few dozen `stat` calls while nothing has changed. */
  check(): Freshness {
    if (this.verdict === 'unsafe' || !this.watch.hasChanged()) return this.verdict;
    const now = this.layAgain();
    if (this.isWriting) this.write(now.home);
    this.watch = now.watch;
    if (now.layers.some((layer) => this.isLeftOpen(layer, now))) this.verdict = 'unsafe';
    else this.verdict = viewOf(now) === this.view ? 'current' : 'behind';
    return this.verdict;
  }

  /** Whether what should now be hidden, or shown as a copy, is plain to read in the running sandbox. */
  private isLeftOpen({ path, access, copy }: Layer, now: HomeState): boolean {
    if (access !== 'hidden' && !copy) return false;
    const before = this.first.layers.find((layer) => layer.path === path);
    if (before) return before.access !== 'hidden' && !before.copy;
    return isExposed(this.first.layers, now.home.path, path);
  }
}
