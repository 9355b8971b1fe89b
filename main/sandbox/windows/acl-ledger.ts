import PQueue from 'p-queue';
import type { FolderPermissions } from '../../../app/sandbox.ts';
import type { Setting } from '../../store/setting.ts';

/** The stored record of one ACE (access control entry) that is, or may be, on a folder. */
export interface AclEntry {
  readonly path: string;
  readonly sid: string;
  /** The set of folders that `sid` is derived from, as JSON. */
  readonly set: string;
  /** The folder's device and inode. A new folder at the same path does not have the ACE. */
  readonly identity: string;
  /** The `scratchId` of the policy that requested the ACE, which is usually a checkout's id. */
  readonly owner: string;
  /** The owner's writable roots at the time, from `rootsKey`. It is empty for the ACE of a scratch folder. */
  readonly ownerRoots: string;
  /** False until the ACE has propagated to every file, so that an interrupted grant is repeated. */
  readonly isComplete: boolean;
}

/** The operations on ACLs that the ledger needs. The launcher performs them. */
export interface AclRunner {
  sidOf(folders: readonly string[]): Promise<string>;
  /** Adds or removes an ACE, and rejects on failure. Revoking succeeds if the folder has been deleted. */
  change(verb: 'grant' | 'revoke', sid: string, path: string, onProgress: (files: number) => void): Promise<void>;
}

/** A set of folders that should each have an ACE for the set's SID. */
export interface AceRequest extends Pick<AclEntry, 'owner' | 'ownerRoots'> {
  readonly folders: readonly Pick<AclEntry, 'path' | 'identity'>[];
}

const setOf = ({ folders }: AceRequest): string => JSON.stringify(folders.map(({ path }) => path).sort());
const isSameAce = (a: AclEntry, b: AclEntry): boolean => a.path === b.path && a.sid === b.sid;

/**
 * The record of all ACEs that Banyan has put on the user's folders, so that they can be removed again. An ACE is
 * recorded before it is written, and forgotten only after it is gone. Changes run one at a time.
 */
export class AclLedger {
  /** Folders whose ACL could not be changed. They are tried again after a commit. */
  readonly refused = new Set<string>();
  private readonly queue = new PQueue({ concurrency: 1 });
  private working: FolderPermissions['working'];

  constructor(
    private readonly entries: Setting<readonly AclEntry[]>,
    private readonly runner: AclRunner,
    private readonly onChange: (permissions: FolderPermissions) => void,
  ) {}

  permissions(): FolderPermissions {
    return { folders: [...new Set(this.entries.get().map(({ path }) => path))], working: this.working };
  }

  /** Whether every folder of the request already has its ACE. */
  has(request: AceRequest): boolean {
    return this.missing(request).length === 0;
  }

  /** Adds the missing ACEs. A folder whose ACL cannot be changed is added to `refused`, without a rejection. */
  grant(request: AceRequest): Promise<void> {
    return this.enqueue(async () => {
      if (this.has(request)) return;
      const { owner, ownerRoots, folders } = request;
      const sid = await this.runner.sidOf(folders.map(({ path }) => path));
      for (const { path, identity } of this.missing(request)) {
        const entry: AclEntry = { path, identity, sid, set: setOf(request), owner, ownerRoots, isComplete: false };
        const others = this.entries.get().filter((old) => old.owner !== owner || !isSameAce(old, entry));
        this.entries.set([...others, entry]);
        if (!(await this.change('grant', entry))) {
          // Without this folder the set changes, and so does its SID, so granting the rest would be wasted work.
          this.refused.add(path);
          return;
        }
        this.entries.set([...others, { ...entry, isComplete: true }]);
      }
    });
  }

  /**
   * Removes the stale ACEs. Returns the folders where that failed; their entries stay in the ledger for the next
   * attempt.
   */
  remove(isStale: (entry: AclEntry) => boolean): Promise<string[]> {
    this.refused.clear();
    return this.enqueue(async () => {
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

  private missing(request: AceRequest): AceRequest['folders'] {
    const set = setOf(request);
    const complete = this.entries
      .get()
      .filter((entry) => entry.isComplete && entry.set === set && entry.owner === request.owner);
    return request.folders.filter(
      (folder) => !complete.some(({ path, identity }) => path === folder.path && identity === folder.identity),
    );
  }

  /** Changes one ACE and reports the progress. Returns whether the change succeeded. */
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

  private enqueue<T>(work: () => Promise<T>): Promise<T> {
    return this.queue.add(() =>
      work().finally(() => {
        this.working = undefined;
        this.onChange(this.permissions());
      }),
    );
  }
}
