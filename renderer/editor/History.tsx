import { ChevronRight } from 'lucide-react';
import { Collapsible } from 'radix-ui';
import { type ReactNode, useEffect, useState } from 'react';
import type { Result } from '../../app/failure.ts';
import { memberLabels } from '../../app/member-set.ts';
import type { Member, MemberSet, Workspace } from '../../app/workspace.ts';
import { inspectFolders } from '../actions/inspect-paths.ts';
import { banyan, t } from '../bridge.ts';
import { editDraft, setRejections } from '../state/editor.ts';
import { beginDraft, restoreRow } from '../state/workspace-draft.ts';
import { Button } from '../ui/Button.tsx';
import { formatList, formatTime } from '../ui/format.ts';
import { Note } from '../ui/Note.tsx';
import { joinSentences, summarise } from './summary.ts';

/** Fills the draft with an earlier member set, and reports the folders that cannot be restored as they were. */
async function fillDraft(members: readonly Member[], base: Workspace): Promise<void> {
  const reports = await inspectFolders(members.map(({ path }) => path));
  const outcomes = reports.map((report, index) => restoreRow(members[index] as Member, report, base.members, t));
  editDraft({ members: outcomes.filter((outcome) => typeof outcome !== 'string') });
  setRejections(
    'members',
    outcomes.filter((outcome) => typeof outcome === 'string'),
  );
}

interface EntryProps {
  readonly base: Workspace;
  readonly set: MemberSet;
  readonly previous: MemberSet | undefined;
  readonly isCurrent: boolean;
}

function Entry({ base, set: { revision, at, members }, previous, isCurrent }: EntryProps): ReactNode {
  const { language } = banyan.environment;
  const changes = previous
    ? summarise({ ...beginDraft({ ...base, members: previous.members }), members }, [], language, t).changes
    : [revision === 1 ? t('history.created') : ''];
  const names = memberLabels(members).map((name, index) =>
    members[index]?.access === 'read' ? t('history.readOnly', { name }) : name,
  );
  return (
    <li className="setting">
      <div>
        {joinSentences(changes, language)}
        <p className="faint" title={members.map(({ spelling }) => spelling).join('\n')}>
          {formatTime(at, language)} · {formatList(names, language, t)}
        </p>
      </div>
      {isCurrent ? (
        <span className="badge">{t('history.current')}</span>
      ) : (
        <Button small onClick={() => fillDraft(members, base)}>
          {t('history.reuse')}
        </Button>
      )}
    </li>
  );
}

function Entries({ base }: { readonly base: Workspace }): ReactNode {
  const [history, setHistory] = useState<Result<MemberSet[]>>();
  useEffect(() => {
    void banyan.workspaces.history({ id: base.id }).then(setHistory);
  }, [base]);
  if (!history) return null;
  if (!history.ok) return <Note tone="error">{history.message}</Note>;
  return (
    <ul className="history" aria-label={t('history.title')}>
      {history.value.map((set, index, sets) => (
        <Entry key={set.revision} base={base} set={set} previous={sets[index + 1]} isCurrent={index === 0} />
      ))}
    </ul>
  );
}

export function History({ base }: { readonly base: Workspace }): ReactNode {
  return (
    <Collapsible.Root>
      <Collapsible.Trigger className="settings-trigger">
        <ChevronRight />
        {t('history.title')}
      </Collapsible.Trigger>
      <Collapsible.Content className="settings">
        <Entries base={base} />
      </Collapsible.Content>
    </Collapsible.Root>
  );
}
