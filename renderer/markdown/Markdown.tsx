import './markdown.css';
import { Component, type ReactNode } from 'react';
import { lazyModule, useLazyModule } from '../ui/lazy-module.ts';
import { splitIntoBlocks } from './blocks.ts';

const PARSER = lazyModule(() => import('./Block.tsx'));

/**
 * An error boundary that falls back to plain text. Thousands of nested quotes overflow the parser's stack, and since
 * the text stays in the log, its session would crash the window at every start. React logs the error to the console.
 */
class PlainOnError extends Component<{ readonly text: string; readonly children: ReactNode }> {
  override state = { failed: false };

  static getDerivedStateFromError(): { failed: boolean } {
    return { failed: true };
  }

  override render(): ReactNode {
    return this.state.failed ? <p>{this.props.text}</p> : this.props.children;
  }
}

/** Renders Markdown that a model wrote. The text cannot load resources or run scripts. */
export function Markdown({ text }: { readonly text: string }): ReactNode {
  const parser = useLazyModule(PARSER);
  return (
    <div className="markdown">
      <PlainOnError text={text}>
        {parser ? (
          [...splitIntoBlocks(text).entries()].map(([position, block]) => <parser.Block key={position} text={block} />)
        ) : (
          <p>{text}</p>
        )}
      </PlainOnError>
    </div>
  );
}
