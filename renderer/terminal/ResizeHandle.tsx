import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { t } from '../bridge.ts';
import { verticalStep } from '../ui/keys.ts';
import { useLayout } from './store.ts';

const MIN_HEIGHT = 120;
/** What the header and the composer need. */
const RESERVED = 240;
const KEY_STEP = 3;

const shareOf = (height: number): number => (100 * height) / window.innerHeight;
const maxShare = (): number => 100 - shareOf(RESERVED);

function resize(share: number): void {
  useLayout.setState({ share: Math.max(shareOf(MIN_HEIGHT), Math.min(maxShare(), share)) });
}

/** The drawer's top edge. The drawer ends at the bottom of the window, so its height follows from the pointer alone. */
export function ResizeHandle({ share }: { readonly share: number }): ReactNode {
  function onPointerMove({ currentTarget, pointerId, clientY }: PointerEvent): void {
    if (currentTarget.hasPointerCapture(pointerId)) resize(100 - shareOf(clientY));
  }

  function onKeyDown(event: KeyboardEvent): void {
    resize(Math.min(share, maxShare()) - verticalStep(event) * KEY_STEP);
  }

  return (
    <hr
      className="drawer-handle"
      tabIndex={0}
      aria-label={t('terminal.resize')}
      aria-valuenow={Math.round(share)}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    />
  );
}
