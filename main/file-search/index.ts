import { join } from 'node:path';
import type { Handlers, Publish } from '../../app/bridge.ts';
import type { FileHit } from '../../app/search.ts';
import type { Workspace } from '../../app/workspace.ts';
import type { Grants } from '../sandbox/grants.ts';
import type { Spawner } from '../sandbox/spawner.ts';
import { IndexThread } from './index-thread.ts';
import { Listings } from './listing.ts';
import { readPreview, requireMemberFile } from './preview.ts';
import type { Freshness } from './protocol.ts';
import { type Searchable, searchableIn } from './searchable.ts';

interface Parts {
  readonly workspaceOf: (id: string) => Workspace;
  readonly grants: Grants;
  readonly spawner: Spawner;
  readonly outFolder: string;
  readonly ripgrep: string;
  readonly publish: Publish;
  readonly openInEditor: (path: string) => Promise<void>;
}

export interface Search {
  readonly calls: Handlers<'files'>;

  /** After a commit, and before its gate reopens. Without `workspace`, it was removed. */
  workspaceChanged(id: string, workspace: Workspace | undefined): void;
  close(): Promise<void>;
}

export function startSearch({
  workspaceOf,
  grants,
  spawner,
  outFolder,
  ripgrep,
  publish,
  openInEditor,
}: Parts): Search {
  const threads = new Map<string, IndexThread>();
  const searchables = new Map<string, Searchable>();

  /** Kept between keystrokes, because checking a grant is far cheaper than making one. */
  async function searchableNow(id: string): Promise<Searchable> {
    let searchable = searchables.get(id);
    if (!searchable?.isCurrent()) searchable = undefined;
    while (searchable?.revision !== workspaceOf(id).revision) searchable = await searchableIn(workspaceOf(id), grants);
    searchables.set(id, searchable);
    return searchable;
  }

  function startThread(workspaceId: string): IndexThread {
    const listings = new Listings(spawner, ripgrep, workspaceId);
    const thread = new IndexThread(join(outFolder, 'file-search-worker/index.cjs'), listings, {
      onChanged: () => publish('files.changed', { workspaceId }),
      onClosed: () => threads.delete(workspaceId),
    });
    threads.set(workspaceId, thread);
    return thread;
  }

  async function ask(id: string, query: string, freshness: Freshness): Promise<FileHit[]> {
    const { roots, revision } = await searchableNow(id);
    const hits = await (threads.get(id) ?? startThread(id)).ask(roots, query, freshness);
    return revision === workspaceOf(id).revision ? hits : ask(id, query, freshness);
  }

  const memberFile = async (id: string, path: string): Promise<string> =>
    requireMemberFile(await searchableNow(id), path);

  return {
    calls: {
      'files.search': ({ workspaceId, query, partial }) => ask(workspaceId, query, partial ? 'partial' : 'current'),
      'files.warm': async ({ workspaceId }) => void (await ask(workspaceId, '', 'warm')),
      'files.preview': async ({ workspaceId, path }) => readPreview(await memberFile(workspaceId, path)),
      'files.openInEditor': async ({ workspaceId, path }) => openInEditor(await memberFile(workspaceId, path)),
    },
    workspaceChanged(workspaceId, workspace) {
      searchables.delete(workspaceId);
      if (!workspace) void threads.get(workspaceId)?.close();
      else if (threads.has(workspaceId)) publish('files.changed', { workspaceId });
    },
    async close() {
      await Promise.all([...threads.values()].map((thread) => thread.close()));
    },
  };
}
