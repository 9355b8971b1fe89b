import type { ReactNode } from 'react';
import { useShortcutsShown } from '../state/dialogs.ts';
import { onDemand, useOnDemand } from '../ui/on-demand.ts';

const listModule = onDemand(() => import('./ShortcutList.tsx'));

function LoadedList(): ReactNode {
  const module = useOnDemand(listModule);
  return module && <module.ShortcutList />;
}

export function Shortcuts(): ReactNode {
  return useShortcutsShown() && <LoadedList />;
}
