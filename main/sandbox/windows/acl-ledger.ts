import type { FolderPermissions } from '../../../app/sandbox.ts';
import type { Setting } from '../../store/setting.ts';

/** One ACE that is, or may be, on a folder. */
export interface AclEntry {
  readonly path: string;
  readonly sid: string;
  /** The set of folders that `sid` stands for. */
  readonly set: string;
  /** The folder itself: one that replaces it has no ACE. */
  readonly identity: string;
  /** The workspace that wanted it, and what that workspace's roots were then. */
  readonly owner: string;
  readonly ownerRoots: string;
  /** False until the ACE has reached every file, so an interrupted grant is made again. */
  readonly isComplete: boolean;
}

export interface AclRunner {
  sidOf(folders: readonly string[]): Promise<string>;
  /** Rejects if it fails. A folder that is gone has nothing to revoke. */
  change(verb: 'grant' | 'revoke', sid: string, path: string, onProgress: (files: number) => void): Promise<void>;
}

export interface Wanted extends Pick<AclEntry, 'owner' | 'ownerRoots'> {
  readonly folders: readonly Pick<AclEntry, 'path' | 'identity'>[];
}

const setOf = ({ folders }: Wanted): string => JSON.stringify(folders.map(({ path }) => path).sort());
const isSameAce = (a: AclEntry, b: AclEntry): boolean => a.path === b.path && a.sid === b.sid;

/** Every ACE is recorded before it is written, and forgotten only after it is gone. Changes are made one at a time. */
export class AclLedger {
  /** Folders whose ACL could not be changed. They are tried again after a commit. */
  readonly refused = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();
  private working: FolderPermissions['working'];

  constructor(
    private readonly entries: Setting<readonly AclEntry[]>,
    private readonly runner: AclRunner,
    private readonly onChange: (permissions: FolderPermissions) => void,
  ) {}

  permissions(): FolderPermissions {
    return { folders: [...new Set(this.entries.get().map(({ path }) => path))], working: this.working };
  }

  has(wanted: Wanted): boolean {
    return this.missing(wanted).length === 0;
  }

  grant(wanted: Wanted): Promise<void> {
    return this.inTurn(async () => {
      if (this.has(wanted)) return;
      const { owner, ownerRoots, folders } = wanted;
      const sid = await this.runner.sidOf(folders.map(({ path }) => path));
      for (const { path, identity } of this.missing(wanted)) {
        const entry: AclEntry = { path, identity, sid, set: setOf(wanted), owner, ownerRoots, isComplete: false };
        const others = this.entries.get().filter((old) => old.owner !== owner || !isSameAce(old, entry));
        this.entries.set([...others, entry]);
        if (!(await this.change('grant', entry))) {
          // Without it the set is another, with another SID, so going on would be wasted.
          this.refused.add(path);
          return;
        }
        this.entries.set([...others, { ...entry, isComplete: true }]);
      }
    });
  }

  /** Returns the folders whose ACE could not be removed. Those stay on record, for the next time. */
  remove(isStale: (entry: AclEntry) => boolean): Promise<string[]> {
    this.refused.clear();
    return this.inTurn(async () => {
      const failed: string[] = [];
      for (const entry of this.entries.get().filter(isStale)) {
        const others = this.entries.get().filter((other) => other !== entry);
        const isShared = others.some((other) => isSameAce(other, entry));
        this.entries.set([...others, { ...entry, isComplete: false }]);
        if (isShared || (await this.change('revoke', entry))) this.entries.set(others);
        else failed.push(entry.path);
      }
      return failed;
    });
  }

  private missing(wanted: Wanted): Wanted['folders'] {
    const set = setOf(wanted);
    const complete = this.entries
      .get()
      .filter((entry) => entry.isComplete && entry.set === set && entry.owner === wanted.owner);
    return wanted.folders.filter(
      (folder) => !complete.some(({ path, identity }) => path === folder.path && identity === folder.identity),
    );
  }

  private async change(verb: 'grant' | 'revoke', { sid, path }: AclEntry): Promise<boolean> {
    const show = (files: number): void => {
      this.working = { path, files };
      this.onChange(this.permissions());
    };
    show(0);
    try {
      await this.runner.change(verb, sid, path, show);
      return true;
    } catch (error) {
      console.error(error);
      return false;
    }
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work).finally(() => {
      this.working = undefined;
      this.onChange(this.permissions());
    });
    // The caller hears of a failure. The next change must not.
    this.queue = result.catch(() => undefined);
    return result;
  }
}
