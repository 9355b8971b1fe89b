// Where bytes are kept below a snapshot store's `files` folder. The thread and the confined workers both use it.
import { join } from 'node:path';
import { chunksOf, withRegularFile } from '../disk/read.ts';

/** The part of a snapshot store that confined workers get as their temp. */
export const filesFolderOf = (store: string): string => join(store, 'files');

/** Holds packs: files that each hold the bytes of one large file, or of many small ones end to end. */
export const PACKS = 'packs';
/** A bare repository that holds the object files of every repository in the workspace. */
export const OBJECT_BACKUP = 'git';

/** `name` is below the Git directory, such as `objects/ab/cd…`. Git rejects packs of another hash beside its own. */
export const objectBackupPath = (files: string, name: string): string =>
  join(files, OBJECT_BACKUP, name.replace(/pack(?=[\\/]\w+-[0-9a-f]{64}\.)/, 'pack-sha256'));

export const lfsObjectName = (id: string): string => join('lfs', 'objects', id.slice(0, 2), id.slice(2, 4), id);

/** Some bytes in a file below `files`. */
export interface Extent {
  readonly file: string;
  readonly offset: number;
  readonly length: number;
}

/** Where a file's bytes are: in a file of the store, or in a blob in the backup of the objects. */
export type Source = Extent | { readonly blob: string };

/** Undefined if the file is missing or too short. */
export function readExtent(files: string, { file, offset, length }: Extent): Buffer | undefined {
  const chunks = withRegularFile(join(files, file), (descriptor) =>
    Array.from(chunksOf(descriptor, length, offset), (chunk) => Buffer.from(chunk)),
  );
  const bytes = chunks && Buffer.concat(chunks);
  return bytes?.length === length ? bytes : undefined;
}
