import cmake from 'highlight.js/lib/languages/cmake';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import glsl from 'highlight.js/lib/languages/glsl';
import powershell from 'highlight.js/lib/languages/powershell';
import { common, createLowlight } from 'lowlight';

export interface Token {
  readonly text: string;
  readonly className?: string;
}

/** Longer text is not highlighted. Highlighting is synchronous, and would visibly freeze the window. */
const MAX_LENGTH = 30_000;

const lowlight = createLowlight({ ...common, cmake, dockerfile, glsl, powershell });
lowlight.registerAlias({ glsl: ['vert', 'frag', 'hlsl'], xml: ['vue', 'csproj'] });

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function tokensOf(node: Node, className?: string): Token[] {
  if (node.type === 'text') return [{ text: node.value, className }];
  if (node.type !== 'element') return [];
  const own = [node.properties.className].flat().join(' ');
  return node.children.flatMap((child) => tokensOf(child, own));
}

/** Returns the highlighted tokens of each line, or undefined if the language is unknown or the text is too long. */
export function highlight(text: string, language: string): Token[][] | undefined {
  if (text.length > MAX_LENGTH || !lowlight.registered(language)) return undefined;
  const lines: Token[][] = [[]];
  for (const token of lowlight.highlight(language, text).children.flatMap((node) => tokensOf(node))) {
    for (const [index, part] of token.text.split('\n').entries()) {
      if (index > 0) lines.push([]);
      if (part) lines.at(-1)?.push({ ...token, text: part });
    }
  }
  return lines;
}
