import type { ReactNode, SyntheticEvent } from 'react';
import { banyan } from '../bridge.ts';
import { reported } from '../ui/Toasts.tsx';
import { statesTarget, targetOf } from './target.ts';

/** A link that a model wrote. Anything but a web address stays text. */
export function Link({ href = '', children }: { readonly href?: string; readonly children?: ReactNode }): ReactNode {
  const target = targetOf(href);
  if (!target) return <span title={href}>{children}</span>;
  const { url, shown } = target;

  function open(event: SyntheticEvent): void {
    // An image inside a link is a link too, and one click opens one address.
    event.stopPropagation();
    void reported(banyan.desktop.openLink({ url }));
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: with an href, Chromium could look up, preconnect to or drag the address
    <span
      role="link"
      className="link"
      tabIndex={0}
      title={url}
      onClick={open}
      onKeyDown={(event) => event.key === 'Enter' && open(event)}
    >
      <span className="link-text">{children}</span>
      {!(typeof children === 'string' && statesTarget(children, target)) && (
        <>
          {' '}
          <bdi className="link-target">({shown})</bdi>
        </>
      )}
    </span>
  );
}
