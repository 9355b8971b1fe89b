import { Check } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import { type ChangedFile, type GitCommitResult, MAX_COMMIT_LENGTH } from '../../app/changes.ts';
import type { Result } from '../../app/failure.ts';
import { deepestAt } from '../../app/paths.ts';
import type { Workspace } from '../../app/workspace.ts';
import { banyan, t } from '../bridge.ts';
import { displayName } from '../state/member-paths.ts';
import { persistedAs } from '../state/persisted.ts';
import { Button } from '../ui/Button.tsx';
import { hasCommandKey } from '../ui/keys.ts';
import { Note } from '../ui/Note.tsx';
import { FileCheckbox, type FileSelection } from './file-selection.tsx';

interface CommitDraft {
  readonly text?: string;
  readonly isCommitting?: boolean;
  readonly result?: Result<GitCommitResult[]>;
}

type CommitDrafts = Readonly<Record<string, CommitDraft>>;

/**
 * Git commit drafts by workspace id. They live outside the pane, so that closing it loses neither the message nor the
 * result of a commit with a slow hook.
 */
const useCommitDrafts = create<CommitDrafts>()(
  persist((): CommitDrafts => ({}), {
    ...persistedAs<CommitDrafts>('commits'),
    // Only the message is persisted.
    partialize: (drafts) =>
      Object.fromEntries(Object.entries(drafts).flatMap(([id, { text }]) => (text ? [[id, { text }]] : []))),
  }),
);

function noteStyle(result: Result<GitCommitResult[]>): Pick<ComponentProps<typeof Note>, 'tone' | 'icon'> {
  if (!result.ok || result.value.some(({ commit }) => !commit)) return { tone: 'error' };
  return result.value.some(({ fault }) => fault) ? { tone: 'warning' } : { tone: 'info', icon: Check };
}

interface CommitBoxProps {
  readonly workspace: Workspace;
  /** The files that can be committed. */
  readonly files: readonly ChangedFile[];
  readonly selection: FileSelection;
  readonly onCommitted: (paths: ReadonlySet<string>) => void;
}

export function CommitBox({ workspace: { id, members }, files, selection, onCommitted }: CommitBoxProps): ReactNode {
  const { text = '', isCommitting, result } = useCommitDrafts((drafts) => drafts[id]) ?? {};
  const update = (change: CommitDraft): void => {
    useCommitDrafts.setState((drafts) => ({ [id]: { ...drafts[id], ...change } }));
  };
  const selectedFiles = files.filter(({ path }) => selection.selectedPaths.has(path));
  const paths = selectedFiles.map(({ path }) => path);
  const isReady = paths.length > 0 && text.trim() !== '' && !isCommitting;

  async function gitCommit(): Promise<void> {
    if (!isReady) return;
    update({ isCommitting: true, result: undefined });
    const versions = Object.fromEntries(selectedFiles.map(({ path, version }) => [path, version]));
    const outcome = await banyan.changes.commit({ workspaceId: id, message: text, paths, versions });
    const allSucceeded = outcome.ok && outcome.value.every(({ commit }) => commit);
    update({ isCommitting: false, result: outcome, ...(allSucceeded && { text: '' }) });
    const repositories = outcome.ok ? outcome.value.map(({ root, commit }) => ({ path: root, commit })) : [];
    onCommitted(new Set(paths.filter((path) => deepestAt(repositories, path)?.commit)));
  }

  if (files.length === 0 && !result) return null;
  return (
    <div className="changes-commit">
      {result && (
        <Note {...noteStyle(result)} onDismiss={() => update({ result: undefined })}>
          {result.ok ? (
            result.value.map(({ root, commit, fault }) => (
              <div key={root}>
                {t(commit ? 'changes.committed' : 'changes.notCommitted', { name: displayName(members, root), commit })}
                {fault && <pre>{fault}</pre>}
              </div>
            ))
          ) : (
            <pre>{result.message}</pre>
          )}
        </Note>
      )}
      {files.length > 0 && (
        <>
          <textarea
            className="field"
            aria-label={t('changes.commitText')}
            placeholder={t('changes.commitText')}
            maxLength={MAX_COMMIT_LENGTH}
            value={text}
            readOnly={isCommitting}
            onChange={({ target }) => update({ text: target.value })}
            onKeyDown={(event) => event.key === 'Enter' && hasCommandKey(event) && gitCommit()}
          />
          <div className="changes-commit-line">
            <FileCheckbox files={files} selection={selection} label={t('changes.chooseEvery')} />
            <span className="faint">{t('changes.chosen', { count: paths.length })}</span>
            <Button look="primary" disabled={!isReady} onClick={gitCommit}>
              {t(isCommitting ? 'changes.committing' : 'changes.commit')}
            </Button>
          </div>
        </>
      )}
    </div>
  );
}
