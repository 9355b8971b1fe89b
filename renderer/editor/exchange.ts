import { banyan, t } from '../bridge.ts';
import { reported, showDone } from '../ui/Toasts.tsx';
import { propose } from './proposals.ts';

/** Asks for a `.code-workspace` file, and opens a draft of it. */
export async function importWorkspaceFile(): Promise<void> {
  const paths = await reported(banyan.proposals.pickFile());
  if (paths?.length) await propose(paths);
}

export async function exportWorkspaceFile(workspaceId: string): Promise<void> {
  const path = await reported(banyan.exports.workspace({ id: workspaceId }));
  if (path) showDone(t('export.done', { path }));
}
