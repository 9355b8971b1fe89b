import type { Span } from './activity.ts';
import type { CopyReply, CopyRequest } from './copy/write-pack.ts';
import type { Conversions, GitSource } from './git/blobs.ts';
import type { Ref } from './git/refs.ts';

/** What the snapshot thread asks of main. All but `spans` run in a sandbox, so that the kernel judges every read. */
export interface MainServices {
  /** As `Activity.since`. */
  spans(commandsSince: number, writesSince: number): Span[];
  /** Requests in different lanes go to different sandboxes. */
  copy(files: readonly CopyRequest[], lane: number): Promise<CopyReply>;
  conversionsIn(gitDir: string): Promise<Conversions>;
  sourcesOf(commonDir: string, blobs: readonly string[], sizes: readonly number[]): Promise<GitSource[]>;
  /** The refs of a Git directory in the reftable format, by name. Null if Git cannot read them. */
  tableRefsIn(gitDir: string): Promise<[string, Ref][] | null>;
  /** From the backup of the objects, in base64. */
  readBlobs(ids: readonly string[]): Promise<(string | null)[]>;
}
