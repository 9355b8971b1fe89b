import type { ISearchOptions } from '@xterm/addon-search';
import type { ITheme } from '@xterm/xterm';

export const darkScheme: MediaQueryList = matchMedia('(prefers-color-scheme: dark)');

// xterm parses its colours itself, so these cannot be CSS tokens.
const LIGHT: ITheme = {
  selectionBackground: '#17724f38',
  black: '#24292f',
  red: '#bb2d25',
  green: '#17724f',
  yellow: '#8a5a00',
  blue: '#1f5fc4',
  magenta: '#8b3fb8',
  cyan: '#11707c',
  white: '#6e7175',
  brightBlack: '#5c6066',
  brightRed: '#d1453b',
  brightGreen: '#1f8a5f',
  brightYellow: '#a06c00',
  brightBlue: '#2f74dd',
  brightMagenta: '#a154cf',
  brightCyan: '#178694',
  brightWhite: '#8c8f93',
};

const DARK: ITheme = {
  selectionBackground: '#62cba04d',
  black: '#3a3a3a',
  red: '#f0837b',
  green: '#62cba0',
  yellow: '#e3b567',
  blue: '#7aaef7',
  magenta: '#c99bf0',
  cyan: '#66c6d1',
  white: '#d0d0ce',
  brightBlack: '#858583',
  brightRed: '#f8a39d',
  brightGreen: '#8adcb9',
  brightYellow: '#f0cd8f',
  brightBlue: '#a0c5fa',
  brightMagenta: '#dab9f5',
  brightCyan: '#92d9e1',
  brightWhite: '#ffffff',
};

export function currentTheme(): ITheme {
  const { backgroundColor: background, color: foreground } = getComputedStyle(document.body);
  return {
    ...(darkScheme.matches ? DARK : LIGHT),
    background,
    foreground,
    cursor: foreground,
    cursorAccent: background,
  };
}

export function matchColours(): ISearchOptions['decorations'] {
  const [match, active] = darkScheme.matches ? ['#54461f', '#8a6410'] : ['#fbeeb8', '#f7c948'];
  return {
    matchBackground: match,
    matchOverviewRuler: match,
    activeMatchBackground: active,
    activeMatchColorOverviewRuler: active,
  };
}
