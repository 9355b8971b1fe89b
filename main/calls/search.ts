import type { Handlers } from '../../app/bridge.ts';
import { readPreview } from '../file-search/preview.ts';
import type { FileSearch } from '../file-search/search.ts';
import type { TranscriptSearch } from '../transcript-search/search.ts';
import { defaultCheckout } from '../workspace/checkout.ts';

export function searchCalls(
  files: FileSearch,
  transcripts: TranscriptSearch,
  openInEditor: (path: string) => Promise<void>,
): Handlers<'files' | 'transcripts'> {
  return {
    'files.search': ({ workspaceId, query, partial }) =>
      files.search(defaultCheckout(workspaceId), query, partial ? 'partial' : 'current'),
    'files.warm': async ({ workspaceId }) => void (await files.search(defaultCheckout(workspaceId), '', 'warm')),
    'files.preview': async ({ workspaceId, path }) =>
      readPreview(await files.requireMemberFile(defaultCheckout(workspaceId), path)),
    'files.openInEditor': async ({ workspaceId, path }) =>
      openInEditor(await files.requireMemberFile(defaultCheckout(workspaceId), path)),
    'transcripts.search': ({ query }) => transcripts.search(query),
  };
}
