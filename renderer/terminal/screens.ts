import { create } from 'zustand';
import type { TerminalInfo } from '../../app/terminal.ts';
import { banyan } from '../bridge.ts';
import { useSelection } from '../model/selection.ts';
import { useModel } from '../model/store.ts';
import type { Screen } from './screen.ts';
import { setRefusal, setView, useLayout, useNotes } from './store.ts';

/** A screen for every terminal, shown or not: one that nobody read would fill its window of output and pause. */
export const useScreens = create<ReadonlyMap<string, Screen>>(() => new Map());

async function matchScreens(): Promise<void> {
  // xterm is most of the window's code, so it loads with the first terminal.
  const { Screen } = await import('./screen.ts');
  const before = useScreens.getState();
  const { terminals } = useModel.getState();
  const screens = new Map(terminals.map(({ id }) => [id, before.get(id) ?? new Screen(id)]));
  useScreens.setState(screens, true);
  for (const [id, screen] of before) if (!screens.has(id)) screen.dispose();
  for (const { id, state } of terminals) screens.get(id)?.setState(state);
}

function forgetClosed(terminals: readonly TerminalInfo[]): void {
  const views = Object.entries(useLayout.getState().views);
  useLayout.setState({
    views: Object.fromEntries(views.filter(([id]) => terminals.some(({ sessionId }) => sessionId === id))),
  });
  const refusals = Object.entries(useNotes.getState().refusals);
  useNotes.setState({
    refusals: Object.fromEntries(refusals.filter(([id]) => terminals.some((terminal) => terminal.id === id))),
  });
}

export function watchTerminals(): void {
  banyan.on('terminals.data', (data) => useScreens.getState().get(data.id)?.receive(data));
  banyan.on('terminals.refused', ({ id, refusal }) => setRefusal(id, refusal));
  useSelection.subscribe(() => useNotes.setState({ problem: undefined }));
  useModel.subscribe(({ terminals }, before) => {
    if (terminals === before.terminals) return;
    forgetClosed(terminals);
    for (const terminal of terminals) if (!before.terminals.some(({ id }) => id === terminal.id)) setView(terminal);
    void matchScreens();
  });
  if (useModel.getState().terminals.length > 0) void matchScreens();
}
