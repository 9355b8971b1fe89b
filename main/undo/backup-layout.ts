// The layout of a snapshot store's `files` folder. The snapshot thread and the confined workers both use it.
import { join } from 'node:path';
import { chunksOf, withRegularFile } from '../disk/read.ts';

/**
 * The folder of a snapshot store that holds the copies. Confined workers get it as their temp folder, which lets them
 * write there.
 */
export const filesFolderOf = (store: string): string => join(store, 'files');

/** The folder of packs. A pack holds the copy of one large file, or the copies of many small files concatenated. */
export const PACKS = 'packs';
/** The bare repository that backs up the object files of every repository in the workspace. */
export const OBJECT_BACKUP = 'git';

/**
 * The backup path of an object file. `name` is relative to the Git directory, such as `objects/ab/cd…`. SHA-256 packs
 * get their own folder, because the backup is a SHA-1 repository, and Git rejects SHA-256 packs in its `pack` folder.
 */
export const objectBackupPath = (files: string, name: string): string =>
  join(files, OBJECT_BACKUP, name.replace(/pack(?=[\\/]\w+-[0-9a-f]{64}\.)/, 'pack-sha256'));

export const lfsObjectName = (id: string): string => join('lfs', 'objects', id.slice(0, 2), id.slice(2, 4), id);

/** A byte range in a file, whose path is relative to the `files` folder. */
export interface Extent {
  readonly file: string;
  readonly offset: number;
  readonly length: number;
}

/** The location of a file's saved bytes: a byte range in the store, or a blob in the object backup. */
export type Source = Extent | { readonly blob: string };

/** Reads a byte range. Returns undefined if the file is missing or too short. */
export function readExtent(files: string, { file, offset, length }: Extent): Buffer | undefined {
  const chunks = withRegularFile(join(files, file), (descriptor) =>
    Array.from(chunksOf(descriptor, length, offset), (chunk) => Buffer.from(chunk)),
  );
  const bytes = chunks && Buffer.concat(chunks);
  return bytes?.length === length ? bytes : undefined;
}
