import { join } from 'node:path';
import type { Handlers, Publish } from '../../app/bridge.ts';
import type { FileHit } from '../../app/search.ts';
import type { Grants } from '../sandbox/grants.ts';
import type { SandboxPolicy } from '../sandbox/policy.ts';
import type { Spawner } from '../sandbox/spawner.ts';
import { type Checkout, defaultCheckout } from '../workspace/checkout.ts';
import { IndexThread } from './index-thread.ts';
import { Listings } from './listing.ts';
import { readPreview, requireMemberFile } from './preview.ts';
import type { Freshness } from './protocol.ts';
import { type Searchable, searchableIn } from './searchable.ts';

interface Parts {
  readonly sandboxPolicy: SandboxPolicy;
  readonly grants: Grants;
  readonly spawner: Spawner;
  readonly outFolder: string;
  readonly ripgrep: string;
  readonly publish: Publish;
  readonly openInEditor: (path: string) => Promise<void>;
}

export interface Search {
  readonly calls: Handlers<'files'>;

  /** Called after a commit, and before its gate reopens. */
  checkoutChanged(checkout: Checkout): void;
  checkoutRemoved(checkout: Checkout): void;
  close(): Promise<void>;
}

export function startSearch({
  sandboxPolicy,
  grants,
  spawner,
  outFolder,
  ripgrep,
  publish,
  openInEditor,
}: Parts): Search {
  const threads = new Map<string, IndexThread>();
  const searchables = new Map<string, Searchable>();

  const revisionOf = (checkout: Checkout): number => sandboxPolicy.rootsOf(checkout).revision;

  /** Kept between keystrokes, because checking a grant is far cheaper than making one. */
  async function searchableNow(checkout: Checkout): Promise<Searchable> {
    let searchable = searchables.get(checkout.id);
    if (!searchable?.isCurrent()) searchable = undefined;
    while (searchable?.revision !== revisionOf(checkout)) searchable = await searchableIn(checkout, grants);
    searchables.set(checkout.id, searchable);
    return searchable;
  }

  function startThread(checkout: Checkout): IndexThread {
    const listings = new Listings(spawner, ripgrep, checkout);
    const thread = new IndexThread(join(outFolder, 'file-search-worker/index.cjs'), listings, {
      onChanged: () => publish('files.changed', { workspaceId: checkout.workspaceId }),
      onClosed: () => threads.delete(checkout.id),
    });
    threads.set(checkout.id, thread);
    return thread;
  }

  async function ask(checkout: Checkout, query: string, freshness: Freshness): Promise<FileHit[]> {
    const { roots, revision } = await searchableNow(checkout);
    const hits = await (threads.get(checkout.id) ?? startThread(checkout)).ask(roots, query, freshness);
    return revision === revisionOf(checkout) ? hits : ask(checkout, query, freshness);
  }

  const memberFile = async (workspaceId: string, path: string): Promise<string> =>
    requireMemberFile(await searchableNow(defaultCheckout(workspaceId)), path);

  return {
    calls: {
      'files.search': ({ workspaceId, query, partial }) =>
        ask(defaultCheckout(workspaceId), query, partial ? 'partial' : 'current'),
      'files.warm': async ({ workspaceId }) => void (await ask(defaultCheckout(workspaceId), '', 'warm')),
      'files.preview': async ({ workspaceId, path }) => readPreview(await memberFile(workspaceId, path)),
      'files.openInEditor': async ({ workspaceId, path }) => openInEditor(await memberFile(workspaceId, path)),
    },
    checkoutChanged({ id, workspaceId }) {
      searchables.delete(id);
      if (threads.has(id)) publish('files.changed', { workspaceId });
    },
    checkoutRemoved({ id }) {
      searchables.delete(id);
      void threads.get(id)?.close();
    },
    async close() {
      await Promise.all([...threads.values()].map((thread) => thread.close()));
    },
  };
}
