import type { ReactNode } from 'react';
import { displayPath } from '../bridge.ts';

/** A start this short is kept whole: an ellipsis would save no room. */
const SHORT_HEAD = 6;

interface PathTextProps {
  readonly path: string;
  /** Another way to write it. */
  readonly text?: string;
}

/** A path that gives way in the middle when it does not fit: its last segment is what tells it apart. */
export function PathText({ path, text = displayPath(path) }: PathTextProps): ReactNode {
  const cut = Math.max(0, text.lastIndexOf('/'), text.lastIndexOf('\\'));
  return (
    <span className="path" data-long={cut > SHORT_HEAD} title={path}>
      <span className="path-head">{text.slice(0, cut)}</span>
      <span className="path-tail">{text.slice(cut)}</span>
    </span>
  );
}
