import type { KeyboardEvent, PointerEvent, ReactNode } from 'react';
import { t } from '../bridge.ts';
import { verticalStep } from '../ui/keys.ts';
import { useLayout } from './store.ts';

const MIN_HEIGHT = 120;
/** What the header and the composer need. */
const RESERVED = 240;
const KEY_STEP = 24;

const maxHeight = (): number => window.innerHeight - RESERVED;

function resize(height: number): void {
  useLayout.setState({ height: Math.round(Math.max(MIN_HEIGHT, Math.min(maxHeight(), height))) });
}

/** The drawer's top edge. The drawer ends at the bottom of the window, so its height follows from the pointer alone. */
export function ResizeHandle({ height }: { readonly height: number }): ReactNode {
  function onPointerMove({ currentTarget, pointerId, clientY }: PointerEvent): void {
    if (currentTarget.hasPointerCapture(pointerId)) resize(window.innerHeight - clientY);
  }

  function onKeyDown(event: KeyboardEvent): void {
    resize(Math.min(height, maxHeight()) - verticalStep(event) * KEY_STEP);
  }

  return (
    <hr
      className="drawer-handle"
      tabIndex={0}
      aria-label={t('terminal.resize')}
      aria-valuenow={height}
      aria-valuemin={MIN_HEIGHT}
      aria-valuemax={maxHeight()}
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={onPointerMove}
      onKeyDown={onKeyDown}
    />
  );
}
