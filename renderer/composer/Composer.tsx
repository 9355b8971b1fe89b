import './composer.css';
import { ArrowUp, ChevronDown } from 'lucide-react';
import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from 'react';
import { MODES, type Mode } from '../../app/session.ts';
import { banyan, t } from '../bridge.ts';
import { type Place, useSelection } from '../model/selection.ts';
import { useModel } from '../model/store.ts';
import { Verdict } from '../sandbox/Backend.tsx';
import { showSandbox } from '../sandbox/SandboxDialog.tsx';
import { ensureSession } from '../session/actions.ts';
import { changeMode, MODE_ICONS, modeOf } from '../session/mode.ts';
import { follow, lastCommand, useEndsWithFailure } from '../transcript/log.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { useFocusRequest } from '../ui/focus.ts';
import { openMenu } from '../ui/Menu.tsx';
import { Note } from '../ui/Note.tsx';
import { commandIn } from './command.ts';
import { restoreDraft, setDraft, useDraft } from './drafts.ts';

interface Feedback {
  /** The session that it is about. It waits there while another is selected. */
  readonly sessionId: string | null;
  readonly tone: 'info' | 'error';
  readonly message: string;
}

function SandboxTrouble(): ReactNode {
  const status = useModel((model) => model.sandbox);
  if (status.state === 'ready' || status.state === 'checking') return null;
  return (
    <Verdict
      status={status}
      action={
        <Button small onClick={showSandbox}>
          {t('status.review')}
        </Button>
      }
    />
  );
}

export function Composer(place: Place): ReactNode {
  const { workspace, session } = place;
  const text = useDraft(place);
  const [lastFeedback, setFeedback] = useState<Feedback>();
  const feedback = lastFeedback?.sessionId === (session?.id ?? null) ? lastFeedback : undefined;
  const saidAbove = useEndsWithFailure(feedback?.message);
  const input = useRef<HTMLTextAreaElement>(null);
  const focusing = useRef(false);
  const mode = modeOf(session);
  const isCommand = commandIn(text) !== undefined;

  useFocusRequest('composer', () => {
    focusing.current = true;
    input.current?.focus();
    focusing.current = false;
  });

  function say(tone: Feedback['tone'], message: string, sessionId = useSelection.getState().sessionId): void {
    setFeedback({ sessionId, tone, message });
  }

  function warm(): void {
    // Its result is not shown: if the host cannot start, the command that needs it says why.
    if (session && !focusing.current) void banyan.sessions.warm({ id: session.id });
  }

  function type(next: string): void {
    if (text === '') warm();
    setDraft(place, next);
    setFeedback(undefined);
  }

  async function run(command: string): Promise<void> {
    setDraft(place, '');
    setFeedback(undefined);
    input.current?.focus();
    const target = await ensureSession();
    follow();
    const result = target.ok ? await banyan.sessions.run({ id: target.value.id, command }) : target;
    if (result.ok) return;
    const ranIn = target.ok ? target.value : session;
    restoreDraft({ workspace, session: ranIn }, text);
    say('error', result.message, ranIn?.id);
  }

  function submit(): void {
    const command = commandIn(text);
    if (command) void run(command);
    else if (text.trim()) say('info', t(isCommand ? 'composer.needsCommand' : 'composer.needsBang'));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const recalled = event.key === 'ArrowUp' && text === '' ? lastCommand() : undefined;
    if (recalled !== undefined) {
      event.preventDefault();
      type(`!${recalled}`);
    } else if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      submit();
    }
  }

  async function choose(choice: Mode): Promise<void> {
    const result = await changeMode(choice);
    if (result?.ok === false) say('error', result.message);
  }

  function showModes(event: MouseEvent): void {
    const entries = MODES.map((choice) => ({
      label: t(`mode.${choice}`),
      detail: t(`modePicker.${choice}`),
      icon: MODE_ICONS[choice],
      checked: choice === mode,
      disabled: !workspace && choice !== mode,
      run: () => choose(choice),
    }));
    openMenu(event, entries);
  }

  const runAnyway = feedback?.tone === 'info' && !isCommand && (
    <Button small onClick={() => run(text.trim())}>
      {t('composer.runAsCommand')}
    </Button>
  );
  return (
    <div className="composer">
      {mode !== 'full-access' && !feedback && <SandboxTrouble />}
      {feedback && !saidAbove && (
        <Note tone={feedback.tone} action={runAnyway} onDismiss={() => setFeedback(undefined)}>
          {feedback.message}
        </Note>
      )}
      <div className="composer-box" data-mode={mode}>
        <textarea
          ref={input}
          aria-label={t('composer.label')}
          placeholder={t('composer.placeholder')}
          data-command={isCommand}
          spellCheck={false}
          value={text}
          onChange={({ target }) => type(target.value)}
          onFocus={warm}
          onKeyDown={onKeyDown}
        />
        <div className="composer-bar">
          <Button
            look="quiet"
            small
            icon={MODE_ICONS[mode]}
            className="composer-mode"
            aria-haspopup="menu"
            aria-label={t('modePicker.label', { mode: t(`mode.${mode}`) })}
            onClick={showModes}
          >
            {t(`mode.${mode}`)}
            <ChevronDown />
          </Button>
          {isCommand && <span className="faint clip">{t('composer.keys')}</span>}
          <IconButton
            icon={ArrowUp}
            label={t('composer.run')}
            className="composer-run"
            disabled={text.trim() === ''}
            onClick={submit}
          />
        </div>
      </div>
    </div>
  );
}
