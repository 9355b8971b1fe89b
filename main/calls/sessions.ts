import type { Handlers } from '../../app/bridge.ts';
import { requireConsent, stoppedByAllowing } from '../../app/consent.ts';
import { parseQuery } from '../../app/text-match.ts';
import type { SessionModels } from '../agent/providers/session-models.ts';
import type { Grants } from '../sandbox/grants.ts';
import type { ScratchSpace } from '../sandbox/scratch.ts';
import type { Masking } from '../secrets/masking.ts';
import { backgroundLogsIn, removeLogs } from '../session/background-logs.ts';
import type { SessionLog } from '../session/log.ts';
import type { RunningList } from '../session/running.ts';
import type { Sessions } from '../session/sessions.ts';
import type { Erasure } from '../store/erasure.ts';
import type { EventStore } from '../store/event-store.ts';
import type { SessionStore } from '../store/session-store.ts';
import type { Terminals } from '../terminal/terminals.ts';
import type { Commands } from '../tools/commands.ts';
import type { ToolHosts } from '../tools/tool-hosts.ts';
import type { Approvals } from '../turns/approvals.ts';
import type { LiveWork } from '../turns/live-work.ts';
import type { TurnQueue } from '../turns/queue.ts';
import type { UndoService } from '../undo/index.ts';
import { checkoutOf } from '../workspace/checkout.ts';
import type { WorkspaceRegistry } from '../workspace/registry.ts';

interface Parts {
  readonly sessionStore: SessionStore;
  readonly workspaceRegistry: WorkspaceRegistry;
  readonly sessions: Sessions;
  readonly log: SessionLog;
  readonly grants: Grants;
  readonly scratch: ScratchSpace;
  readonly toolHosts: ToolHosts;
  readonly commands: Commands;
  readonly masking: Masking;
  readonly running: RunningList;
  readonly liveWork: LiveWork;
  readonly terminals: Terminals;
  readonly turns: TurnQueue;
  readonly approvals: Approvals;
  readonly eventStore: EventStore;
  readonly erasure: Erasure;
  readonly sessionModels: SessionModels;
  readonly undo: UndoService;
}

export function sessionCalls(parts: Parts): Handlers<'sessions' | 'running'> {
  const {
    sessionStore,
    workspaceRegistry,
    sessions,
    log,
    grants,
    scratch,
    toolHosts,
    commands,
    masking,
    running,
    liveWork,
    terminals,
    turns,
    approvals,
  } = parts;
  return {
    'sessions.create': (request) => sessions.create(request),
    'sessions.list': ({ workspaceId }) => workspaceRegistry.sessionsOf(workspaceId),
    'sessions.tops': ({ workspaceIds, limit }) => workspaceIds.map((id) => workspaceRegistry.topOf(id, limit)),
    'sessions.find': ({ ids }) => ids.flatMap((id) => workspaceRegistry.sessionOf(id) ?? []),
    'sessions.titled': ({ query, limit }) => sessionStore.titled(parseQuery(query), limit),
    'sessions.update': ({ id, ...change }) => sessions.update(id, change),
    'sessions.delete': async (request) => {
      await liveWork.stopTurn(request.id, request.stopRunning);
      const checkout = checkoutOf(sessionStore.require(request.id));
      const { temp } = scratch.of(checkout?.id ?? request.id);
      const logs = backgroundLogsIn(temp, () => parts.eventStore.toolCallIds(request.id));
      await sessions.delete(request);
      await removeLogs(logs);
      await terminals.removeOrphans();
      // While it was unassigned, it had a temp of its own.
      await scratch.clear(request.id);
      await Promise.all([parts.erasure.erase(), parts.undo.forgetDeletedSessions(checkout)]);
    },
    'sessions.reattach': (request) => sessions.reattach(request),
    'sessions.setMode': (request) => sessions.setMode(request),
    'sessions.access': ({ id }) => grants.accessOf(sessionStore.require(id)),
    'sessions.log': ({ id, before, limit }) => log.page(id, before, limit),
    'sessions.warm': ({ id }) => toolHosts.use(id, () => void masking.firstLook(id)),
    'sessions.run': ({ id, command }) => {
      parts.sessionModels.pin(id);
      const session = sessionStore.require(id);
      return masking
        .firstLook(id)
        .then(() => parts.undo.asUser(checkoutOf(session), session.mode, () => commands.run(id, command)));
    },
    'sessions.send': ({ id, ...input }) => {
      // Started now, it runs while the tool host does. If it fails, the turn will say why.
      masking.firstLook(id).catch(() => undefined);
      return turns.send(id, input);
    },
    'sessions.retry': ({ id }) => turns.send(id),
    'sessions.stop': ({ id }) => turns.stop((sessionId) => sessionId === id, 'stopped'),
    'sessions.stopAll': ({ id, stopRunning }) => liveWork.stopSession(id, stopRunning),
    'sessions.answer': ({ id, callId, isAllowed, stopRunning }) => {
      const { request, answer } = approvals.require(id, callId);
      const scope = isAllowed && stoppedByAllowing(request, sessionStore.require(id).workspaceId);
      // The commit checks too, but by then the request is no longer waiting, and could not be asked about again.
      if (scope) requireConsent(liveWork.names(scope), stopRunning);
      answer(isAllowed ? { stopRunning } : undefined);
    },
    'sessions.activity': () => turns.activity(),
    'running.list': () => running.list(),
    'running.stop': ({ id, stopRunning }) => running.stop(id, stopRunning),
    'running.names': (scope) => liveWork.names(scope),
  };
}
