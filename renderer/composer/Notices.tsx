import type { ReactNode } from 'react';
import { ChooseModelButton, LocateButton, ReviewSandboxButton, SettingsButton } from '../actions/buttons.tsx';
import { t } from '../bridge.ts';
import { SandboxStatusNote } from '../sandbox/Backend.tsx';
import { useAppState, useIsResolved } from '../state/app-state.ts';
import { type Feedback, setFeedback, useFeedback } from '../state/composer-feedback.ts';
import type { Selected } from '../state/selection.ts';
import { effectiveMode } from '../state/sessions.ts';
import { useEndsWithFailure } from '../state/transcript/log.ts';
import { Button } from '../ui/Button.tsx';
import { requestFocus } from '../ui/focus.ts';
import { Note } from '../ui/Note.tsx';
import { useDraft } from './drafts.ts';
import { useHasModels } from './ModelPicker.tsx';
import { runCommand } from './submit.ts';

function SandboxTrouble(): ReactNode {
  const status = useAppState((state) => state.sandbox);
  if (status.state === 'ready' || status.state === 'checking') return null;
  return <SandboxStatusNote status={status} action={<ReviewSandboxButton />} />;
}

function NextStep({ selected, feedback }: { readonly selected: Selected; readonly feedback: Feedback }): ReactNode {
  const { code, path } = feedback;
  const draft = useDraft(selected);
  const hasModels = useHasModels();

  function runAnyway(): void {
    requestFocus('composer');
    void runCommand(selected, draft, draft.trim());
  }

  if (code === 'no-sandbox') return <ReviewSandboxButton />;
  if (code === 'no-model' && hasModels) return <ChooseModelButton />;
  if (code === 'no-model') {
    return (
      <>
        {draft.trim() && (
          <Button small onClick={runAnyway}>
            {t('composer.runAsCommand')}
          </Button>
        )}
        <SettingsButton />
      </>
    );
  }
  return <LocateButton path={path} />;
}

/** Above the composer: why the last input went nowhere, or else why the next one would. */
export function Notices(selected: Selected): ReactNode {
  const { session } = selected;
  const feedback = useFeedback(session?.id);
  const saidAbove = useEndsWithFailure(feedback?.message);
  const isResolved = useIsResolved(feedback, session);
  const isLocated = feedback?.directory !== undefined && feedback.directory !== session?.directory;
  if (!feedback || isResolved || isLocated) return effectiveMode(session) !== 'full-access' && <SandboxTrouble />;
  if (saidAbove) return null;
  return (
    <Note
      tone={feedback.tone}
      action={<NextStep selected={selected} feedback={feedback} />}
      onDismiss={() => setFeedback(session?.id, undefined)}
    >
      {feedback.message}
    </Note>
  );
}
