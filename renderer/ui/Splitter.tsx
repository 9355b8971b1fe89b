import type { ReactNode } from 'react';

const KEY_STEP = 24;
const SIDES = {
  top: { orientation: 'horizontal', grow: 'ArrowUp', shrink: 'ArrowDown' },
  left: { orientation: 'vertical', grow: 'ArrowLeft', shrink: 'ArrowRight' },
} as const;

interface SplitterProps {
  readonly side: keyof typeof SIDES;
  readonly label: string;
  /** The pane's size as a percentage of the window, for screen readers. */
  readonly share: number;
  /** Receives the requested size, in pixels. */
  readonly onResize: (size: number) => void;
}

/** A draggable edge that resizes its parent pane. */
export function Splitter({ side, label, share, onResize }: SplitterProps): ReactNode {
  const { orientation, grow, shrink } = SIDES[side];
  const paneOf = (edge: HTMLElement): DOMRect => (edge.parentElement as HTMLElement).getBoundingClientRect();
  return (
    <hr
      className="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={Math.round(share)}
      onPointerDown={({ currentTarget: edge, pointerId }) => edge.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget: edge, pointerId, clientX, clientY }) => {
        if (edge.hasPointerCapture(pointerId))
          onResize(side === 'top' ? paneOf(edge).bottom - clientY : paneOf(edge).right - clientX);
      }}
      onKeyDown={({ currentTarget: edge, key }) => {
        const step = Number(key === grow) - Number(key === shrink);
        if (step !== 0) onResize(paneOf(edge)[side === 'top' ? 'height' : 'width'] + step * KEY_STEP);
      }}
    />
  );
}
