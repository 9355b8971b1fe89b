import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components, type ExtraProps } from 'react-markdown';
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly';
import remarkGfm from 'remark-gfm';
import { t } from '../bridge.ts';
import { CodeBlock } from '../code/CodeBlock.tsx';
import { codeIn } from './blocks.ts';
import { InlineCode, Link } from './Link.tsx';

function Fenced({ node }: ExtraProps): ReactNode {
  const code = node?.children[0];
  if (code?.type !== 'element') return null;
  const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('');
  const language = /^language-(.*)/.exec(String(code.properties.className))?.[1] ?? '';
  return <CodeBlock code={text.replace(/\n$/, '')} language={language} />;
}

/** Raw HTML needs no entry: without a plugin for it, it is shown as the text that it is. */
const COMPONENTS: Components = {
  a: ({ href, children }) => <Link href={href}>{children}</Link>,
  code: InlineCode,
  img: ({ src, alt }) => <Link href={src}>{alt ? t('markdown.image', { alt }) : t('markdown.untitledImage')}</Link>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={t('markdown.task')} />,
  pre: Fenced,
  table: ({ children }) => (
    <div className="markdown-table">
      <table>{children}</table>
    </div>
  ),
};

export const Block = memo(function Block({ text }: { readonly text: string }): ReactNode {
  const code = codeIn(text);
  if (code) return <CodeBlock {...code} />;
  return (
    // One tilde is a home directory or a range far more often than a strikethrough.
    <ReactMarkdown remarkPlugins={[[remarkGfm, { singleTilde: false }], remarkCjkFriendly]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});
