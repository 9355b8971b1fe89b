import type { ReactNode } from 'react';
import { t } from '../bridge.ts';
import { usePaneLayout } from './store.ts';

const MIN_WIDTH = 280;
const KEY_STEPS: Readonly<Record<string, number>> = { ArrowLeft: 24, ArrowRight: -24 };

/** The style sheet has the last word on the widest pane, since that depends on the window. */
function resize(edge: HTMLElement, by: (pane: DOMRect) => number): void {
  const pane = (edge.parentElement as HTMLElement).getBoundingClientRect();
  usePaneLayout.setState({ width: Math.round(Math.max(MIN_WIDTH, by(pane))) });
}

export function PaneEdge({ width }: { readonly width: number }): ReactNode {
  return (
    <hr
      className="changes-edge"
      tabIndex={0}
      aria-label={t('changes.resize')}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={MIN_WIDTH}
      aria-valuemax={window.innerWidth}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={({ currentTarget: edge, pointerId, clientX }) =>
        edge.hasPointerCapture(pointerId) && resize(edge, ({ right }) => right - clientX)
      }
      onKeyDown={({ currentTarget: edge, key }) =>
        key in KEY_STEPS && resize(edge, (pane) => pane.width + (KEY_STEPS[key] ?? 0))
      }
    />
  );
}
