// What each command does.
import type { CommandId } from '../../app/commands.ts';
import type { Session } from '../../app/session.ts';
import type { Workspace } from '../../app/workspace.ts';
import { t } from '../bridge.ts';
import { isPaneWide, setWide, togglePane } from '../changes/store.ts';
import { copyDiagnostics, showLog } from '../diagnostics/actions.ts';
import { exportWorkspaceFile, importWorkspaceFile } from '../editor/exchange.ts';
import { openEditor } from '../editor/store.ts';
import { currentPlace } from '../model/selection.ts';
import { useModel } from '../model/store.ts';
import { showPalette } from '../palette/store.ts';
import { showSandbox } from '../sandbox/SandboxDialog.tsx';
import { showFilePicker } from '../search/picker.ts';
import { deleteSession, startSessionHere, toggleArchived, updateSession } from '../session/actions.ts';
import { exportSession } from '../session/export.ts';
import { stepSession } from '../session/step.ts';
import { prefer, stepZoom } from '../settings/preferences.ts';
import { showSettings } from '../settings/store.ts';
import { focusSidebar, toggleSidebar } from '../sidebar/arrangement.ts';
import { closeShownTerminal, focusTerminal, openTerminal, toggleDrawer, toggleMaximised } from '../terminal/store.ts';
import { requestFocus } from '../ui/focus.ts';
import { showProblem } from '../ui/Toasts.tsx';
import { showShortcuts } from './store.ts';

type Run = () => unknown;
/** The action, or where it cannot run, the message that says what it needs. */
type Offer = () => Run | 'command.needsWorkspace' | 'command.needsSession';

const always =
  (run: Run): Offer =>
  () =>
    run;

const onWorkspace =
  (run: (workspace: Workspace) => unknown): Offer =>
  () => {
    const { workspace } = currentPlace();
    return workspace ? () => run(workspace) : 'command.needsWorkspace';
  };

const onSession =
  (run: (session: Session) => unknown): Offer =>
  () => {
    const { session } = currentPlace();
    return session ? () => run(session) : 'command.needsSession';
  };

/** Wherever there is a composer, which an unassigned session has too. */
const onEither =
  (run: Run): Offer =>
  () =>
    currentPlace().session ? run : onWorkspace(run)();

const OFFERS: Readonly<Record<CommandId, Offer>> = {
  newSession: () => (useModel.getState().workspaces.length > 0 ? startSessionHere : 'command.needsWorkspace'),
  newWorkspace: always(openEditor),
  editWorkspace: onWorkspace(({ id }) => openEditor({ workspaceId: id })),
  importWorkspace: always(importWorkspaceFile),
  exportWorkspace: onWorkspace(({ id }) => exportWorkspaceFile(id)),
  exportSession: onSession(({ id }) => exportSession(id)),
  pinSession: onSession((session) => updateSession(session, { pinned: !session.pinned })),
  archiveSession: onSession(toggleArchived),
  deleteSession: onSession(deleteSession),
  settings: always(showSettings),
  toggleTerminal: onEither(toggleDrawer),
  maximiseTerminal: onEither(toggleMaximised),
  newTerminal: onEither(() => openTerminal()),
  closeTerminal: onSession(closeShownTerminal),
  // A wide pane is what hides it then.
  toggleSidebar: always(() => (isPaneWide() ? setWide(false) : toggleSidebar())),
  toggleChanges: onWorkspace(togglePane),
  showSandbox: always(showSandbox),
  zoomIn: always(() => stepZoom(1)),
  zoomOut: always(() => stepZoom(-1)),
  resetZoom: always(() => prefer({ zoom: 1 })),
  search: always(showPalette),
  goToFile: onWorkspace(() => showFilePicker()),
  nextSession: onEither(() => stepSession(1)),
  previousSession: onEither(() => stepSession(-1)),
  focusComposer: onEither(() => requestFocus('composer')),
  focusTerminal: onEither(focusTerminal),
  focusSidebar: always(() => {
    setWide(false);
    focusSidebar();
  }),
  showShortcuts: always(showShortcuts),
  copyDiagnostics: always(copyDiagnostics),
  showLog: always(showLog),
};

/** Any other command would act behind an open dialog or menu, or replace a draft in it. */
const OVER_DIALOGS: ReadonlySet<CommandId> = new Set(['zoomIn', 'zoomOut', 'resetZoom', 'copyDiagnostics', 'showLog']);

export function canRun(id: CommandId): boolean {
  return typeof OFFERS[id]() === 'function';
}

export function runCommand(id: CommandId): void {
  if (!OVER_DIALOGS.has(id) && document.querySelector('.modal, [role="menu"]')) return;
  const offer = OFFERS[id]();
  if (typeof offer === 'function') offer();
  else showProblem(t(offer), { isBrief: true });
}
