import { createContext, type ReactNode, type SyntheticEvent, use } from 'react';
import { banyan } from '../bridge.ts';
import { showFilePicker } from '../state/dialogs.ts';
import { parseFileReference } from '../state/file-reference.ts';
import { toastOnFailure } from '../ui/Toasts.tsx';
import { parseLinkTarget, textShowsTarget } from './link-target.ts';

const IsInLink = createContext(false);

interface ClickableProps {
  readonly title: string;
  readonly open: () => unknown;
  readonly children: ReactNode;
  /** Content that follows the link's text. */
  readonly after?: ReactNode;
}

function Clickable({ title, open, children, after }: ClickableProps): ReactNode {
  function onOpen(event: SyntheticEvent): void {
    // An image inside a link is also rendered as a link, and one click must open only one URL.
    event.stopPropagation();
    open();
  }

  return (
    // biome-ignore lint/a11y/useSemanticElements: with an href, Chromium could look up, preconnect to or drag the address
    <span
      role="link"
      className="link"
      tabIndex={0}
      title={title}
      onClick={onOpen}
      onKeyDown={(event) => event.key === 'Enter' && onOpen(event)}
    >
      <span className="link-text">
        <IsInLink value>{children}</IsInLink>
      </span>
      {after}
    </span>
  );
}

/** A link that a model wrote. Only a web URL or a file reference is clickable; anything else is plain text. */
export function Link({ href = '', children }: { readonly href?: string; readonly children?: ReactNode }): ReactNode {
  const target = parseLinkTarget(href);
  if (!target) {
    // The parser has percent-encoded `href`. Unlike `decodeURI`, this way of decoding does not throw on a stray `%`.
    const name = new URLSearchParams(`name=${href}`).get('name') ?? '';
    const reference = parseFileReference(name);
    if (!reference) return <span title={href}>{children}</span>;
    return (
      <Clickable title={name} open={() => showFilePicker(reference)}>
        {children}
      </Clickable>
    );
  }
  const { url, shown } = target;
  const isTargetVisible = typeof children === 'string' && textShowsTarget(children, target);
  return (
    <Clickable
      title={url}
      open={() => toastOnFailure(banyan.desktop.openLink({ url }))}
      after={
        !isTargetVisible && (
          <>
            {' '}
            <bdi className="link-target">({shown})</bdi>
          </>
        )
      }
    >
      {children}
    </Clickable>
  );
}

/** Inline code. If it names a file, a click opens that file's preview. */
export function InlineCode({ children }: { readonly children?: ReactNode }): ReactNode {
  const code = <code>{children}</code>;
  const reference = !use(IsInLink) && parseFileReference(String(children));
  return reference ? (
    <Clickable title={String(children)} open={() => showFilePicker(reference)}>
      {code}
    </Clickable>
  ) : (
    code
  );
}
