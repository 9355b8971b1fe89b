// What each command does.
import type { CommandId } from '../../app/commands.ts';
import type { Session } from '../../app/session.ts';
import type { Workspace } from '../../app/workspace.ts';
import { t } from '../bridge.ts';
import { useAppState } from '../state/app-state.ts';
import { isPaneWide, setWide, togglePane } from '../state/changes-pane.ts';
import { showFilePicker, showPalette, showSandbox, showSettings, showShortcuts } from '../state/dialogs.ts';
import { openEditor } from '../state/editor.ts';
import { getSelected } from '../state/selection.ts';
import { focusSidebar, toggleSidebar } from '../state/sidebar.ts';
import { requestFocus } from '../ui/focus.ts';
import { showErrorToast } from '../ui/Toasts.tsx';
import { copyDiagnostics, showLog } from './diagnostics.ts';
import { exportSession } from './export-session.ts';
import { prefer, stepZoom } from './preferences.ts';
import { deleteSession, startSessionHere, stepSession, toggleArchived, updateSession } from './sessions.ts';
import { closeShownTerminal, focusTerminal, openTerminal, toggleDrawer, toggleMaximised } from './terminals.ts';
import { exportWorkspaceFile, importWorkspaceFile } from './workspaces.ts';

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
    const { workspace } = getSelected();
    return workspace ? () => run(workspace) : 'command.needsWorkspace';
  };

const onSession =
  (run: (session: Session) => unknown): Offer =>
  () => {
    const { session } = getSelected();
    return session ? () => run(session) : 'command.needsSession';
  };

/** Wherever there is a composer, which an unassigned session has too. */
const onEither =
  (run: Run): Offer =>
  () =>
    getSelected().session ? run : onWorkspace(run)();

const OFFERS: Readonly<Record<CommandId, Offer>> = {
  newSession: () => (useAppState.getState().workspaces.length > 0 ? startSessionHere : 'command.needsWorkspace'),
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
  else showErrorToast(t(offer), { isBrief: true });
}
