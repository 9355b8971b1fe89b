import type { ReactNode } from 'react';
import { displayPath } from '../bridge.ts';

/** A directory part up to this length is never truncated, since an ellipsis would save no space. */
const SHORT_HEAD = 6;

interface PathTextProps {
  readonly path: string;
  /** The text to show instead of the path. The tooltip still has the full path. */
  readonly text?: string;
}

/** A path that is truncated in the middle if it does not fit, so that its last segment stays visible. */
export function PathText({ path, text = displayPath(path) }: PathTextProps): ReactNode {
  const cut = Math.max(0, text.lastIndexOf('/'), text.lastIndexOf('\\'));
  return (
    <span className="path" data-long={cut > SHORT_HEAD} title={path}>
      <span className="path-head">{text.slice(0, cut)}</span>
      <span className="path-tail">{text.slice(cut)}</span>
    </span>
  );
}
