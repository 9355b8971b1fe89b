import type { Span } from './activity.ts';
import type { CopyReply, CopyRequest } from './copy/write-pack.ts';
import type { Conversions, GitSource } from './git/blobs.ts';
import type { Ref } from './git/refs.ts';

/**
 * The calls that the snapshot thread makes to main. All except `spans` run in a sandbox, so the kernel checks every
 * read.
 */
export interface MainServices {
  /** Calls `Activity.since`. */
  spans(commandsSince: number, writesSince: number): Span[];
  /** Copies files into a pack. `lane` selects the reader, and each reader has its own sandbox. */
  copy(files: readonly CopyRequest[], lane: number): Promise<CopyReply>;
  readConversions(gitDir: string): Promise<Conversions>;
  compareWithBlobs(commonDir: string, blobs: readonly string[], sizes: readonly number[]): Promise<GitSource[]>;
  /** The refs of a Git directory in the reftable format, by name, or null if Git cannot read them. */
  readReftable(gitDir: string): Promise<[string, Ref][] | null>;
  /** Reads blobs from the object backup, as base64. */
  readBlobs(ids: readonly string[]): Promise<(string | null)[]>;
}
