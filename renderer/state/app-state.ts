import { create } from 'zustand';
import type { Activity } from '../../app/agent.ts';
import type { Failed } from '../../app/failure.ts';
import { type ModelSettings, modelOf } from '../../app/models.ts';
import type { RunningItem, SandboxStatus } from '../../app/sandbox.ts';
import type { Session } from '../../app/session.ts';
import type { TerminalInfo } from '../../app/terminal.ts';
import type { Workspace } from '../../app/workspace.ts';
import { banyan } from '../bridge.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';
import { createBatch } from './batch.ts';
import { EMPTY_INDEX, type SessionIndex } from './session-index.ts';

/** The window's copy of what main knows. Main is the source: this follows its events. */
export interface AppState {
  readonly workspaces: readonly Workspace[];
  readonly sessions: SessionIndex;
  readonly terminals: readonly TerminalInfo[];
  readonly running: readonly RunningItem[];
  readonly sandbox: SandboxStatus;
  readonly models: ModelSettings;
  /** By session id. */
  readonly activity: Readonly<Record<string, Activity>>;
}

export const useAppState = create<AppState>(() => ({
  workspaces: [],
  sessions: EMPTY_INDEX,
  terminals: [],
  running: [],
  sandbox: { state: 'checking' },
  models: { providers: [], preferred: null, keysPersist: true },
  activity: {},
}));

/** Listens first and asks second, so that nothing falls between the two. Resolves once the lists are there. */
export async function mirrorMain(): Promise<void> {
  const set = useAppState.setState;
  banyan.on('workspaces.changed', (workspaces) => set({ workspaces }));
  banyan.on('terminals.changed', (terminals) => set({ terminals }));
  banyan.on('running.changed', createBatch<AppState['running']>((lists) => set({ running: lists.at(-1) })).add);
  banyan.on('sandbox.changed', (sandbox) => set({ sandbox }));
  banyan.on('models.changed', (models) => set({ models }));
  banyan.on('activity.changed', (activity) => set({ activity }));

  await Promise.all([
    toastOnFailure(banyan.workspaces.list()).then((workspaces) => workspaces && set({ workspaces })),
    toastOnFailure(banyan.terminals.list()).then((terminals) => terminals && set({ terminals })),
    toastOnFailure(banyan.running.list()).then((running) => running && set({ running })),
    toastOnFailure(banyan.models.settings()).then((models) => models && set({ models })),
    toastOnFailure(banyan.sessions.activity()).then((activity) => activity && set({ activity })),
  ]);
}

/** The first call runs the self-test and asks the login shell for its variables. */
export async function checkSandbox(): Promise<void> {
  const sandbox = await toastOnFailure(banyan.sandbox.status());
  if (sandbox) useAppState.setState({ sandbox });
}

/** Lists a workspace that was just created, so that it can be selected ahead of its event. */
export function cacheWorkspace(workspace: Workspace): void {
  if (workspaceOf(useAppState.getState(), workspace.id)) return;
  useAppState.setState(({ workspaces }) => ({ workspaces: [...workspaces, workspace] }));
}

export function workspaceOf({ workspaces }: Pick<AppState, 'workspaces'>, id: string | null): Workspace | undefined {
  return workspaces.find((workspace) => workspace.id === id);
}

export function runningIn({ running, sessions }: AppState, workspaceId: string): RunningItem[] {
  return running.filter(({ sessionId }) => sessions.byId.get(sessionId)?.workspaceId === workspaceId);
}

/** Whether what a failure lacked, a model or a sandbox, has come since, so that its note is no longer true. */
export function useIsResolved(failure: Partial<Pick<Failed, 'code'>> | undefined, session?: Session): boolean {
  const code = failure?.code;
  return useAppState(
    ({ models, sandbox }) =>
      (code === 'no-model' && modelOf(session?.model ?? null, models) !== null) ||
      (code === 'no-sandbox' && sandbox.state === 'ready'),
  );
}
