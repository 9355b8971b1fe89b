import { z } from 'zod';
import { type FileHit, type FilePreview, MAX_QUERY_LENGTH } from '../search.ts';
import { id, path, takes } from './declare.ts';

export const fileCalls = {
  /** Best first. It waits some seconds at most for an index that is complete and current; with `partial`, not at all. */
  'files.search': takes({
    workspaceId: id,
    query: z.string().max(MAX_QUERY_LENGTH),
    partial: z.boolean().default(false),
  }).gives<FileHit[]>(),
  /** Starts the index, or checks it for changes that no watch reports. Resolves when that is done. */
  'files.warm': takes({ workspaceId: id }).gives(),
  /** This and the next take only a file that really lies in a current member. */
  'files.preview': takes({ workspaceId: id, path }).gives<FilePreview>(),
  'files.openInEditor': takes({ workspaceId: id, path }).gives(),
} as const;

export interface FileEvents {
  /** The same search may now have another answer. */
  'files.changed': { readonly workspaceId: string };
}
