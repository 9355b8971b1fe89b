// Keeps the pane current. Asking again needs no watch on any folder, so it works on every disk and for every size.
import { useEffect, useState } from 'react';
import type { ChangeGroup } from '../../app/changes.ts';
import type { LoggedEvent } from '../../app/session.ts';
import type { RecordedTurn } from '../../app/undo.ts';
import { banyan } from '../bridge.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';

const MIN_PAUSE_MS = 1500;
/** The pause, as a multiple of the time that a look takes. */
const PAUSE_FACTOR = 10;
const MAX_PAUSE_MS = 15_000;
const AFTER_WORK: readonly LoggedEvent['type'][] = ['tool-result', 'command-result', 'turn-end', 'notice'];

interface Loaded {
  readonly groups?: readonly ChangeGroup[];
  readonly problem?: string;
}

/** Without `turnId`, the uncommitted changes. They are looked at again for as long as the window is visible. */
export function useGroups(
  workspaceId: string,
  turnId: string | undefined,
): Loaded & { committed(paths: ReadonlySet<string>): void } {
  const [loaded, setLoaded] = useState<Loaded>({});
  const [commits, setCommits] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a look that began before a commit must not be believed
  useEffect(() => {
    const ending = new AbortController();
    let state: 'idle' | 'looking' | 'outdated' = 'idle';
    let known: string | undefined;
    let tookBefore = 0;
    let timer: number | undefined;

    async function look(): Promise<void> {
      if (state !== 'idle') {
        state = 'outdated';
        return;
      }
      clearTimeout(timer);
      if (document.hidden && known) return;
      state = 'looking';
      const startedAt = performance.now();
      const result = await banyan.changes.groups({ workspaceId, turnId, known });
      if (!ending.signal.aborted) settle(result, performance.now() - startedAt);
    }

    function settle(result: Awaited<ReturnType<typeof banyan.changes.groups>>, took: number): void {
      known = result.ok ? result.value.version : undefined;
      if (!result.ok) setLoaded(({ groups }) => ({ groups, problem: result.message }));
      else if (result.value.groups) setLoaded({ groups: result.value.groups });
      // One slow look, such as the first, which starts a worker, says nothing about the next.
      const pause = Math.min(MAX_PAUSE_MS, Math.max(MIN_PAUSE_MS, Math.min(took, tookBefore) * PAUSE_FACTOR));
      tookBefore = took;
      if (!turnId) timer = window.setTimeout(look, state === 'outdated' ? took : pause);
      state = 'idle';
    }

    void look();
    window.addEventListener('focus', look, { signal: ending.signal });
    document.addEventListener('visibilitychange', look, { signal: ending.signal });
    const subscriptions = [
      banyan.on('workspaces.changed', look),
      banyan.on('sessions.logged', ({ event }) => !turnId && AFTER_WORK.includes(event.type) && look()),
    ];
    return () => {
      ending.abort();
      clearTimeout(timer);

      for (const unsubscribe of subscriptions) unsubscribe();
    };
  }, [workspaceId, turnId, commits]);

  /** They leave the list at once: the next look may take seconds. */
  function committed(paths: ReadonlySet<string>): void {
    setCommits((count) => count + 1);
    setLoaded(({ groups }) => ({
      groups: groups
        ?.map((group) => ({ ...group, files: group.files.filter(({ path }) => !paths.has(path)) }))
        .filter(({ files, fault }) => files.length > 0 || fault),
    }));
  }

  return { ...loaded, committed };
}

/** Newest first. They are asked for again when `moment` changes. */
export function useTurns(sessionId: string | undefined, moment: string): readonly RecordedTurn[] | undefined {
  const [loaded, setLoaded] = useState<{ sessionId: string; moment: string; turns: readonly RecordedTurn[] }>();
  useEffect(() => {
    let isCurrent = true;
    if (sessionId) {
      void toastOnFailure(banyan.changes.turns({ sessionId })).then(
        (turns) => isCurrent && setLoaded({ sessionId, moment, turns: turns ?? [] }),
      );
    }
    return () => {
      isCurrent = false;
    };
  }, [sessionId, moment]);
  return loaded?.sessionId === sessionId ? loaded?.turns : undefined;
}
