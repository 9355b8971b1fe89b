import { expect, test } from 'vitest';
import { createTranslate } from '../../app/messages/index.ts';
import { beginDraft } from '../state/workspace-draft.ts';
import { summarise } from './summary.ts';

const member = (path, more = {}) => ({ path, spelling: path, access: 'write', ...more });
const [game, engine, tools] = ['/x/game', '/x/engine', '/x/game/tools'].map((path) => member(path));
const base = {
  id: 'w',
  name: 'Skyfall',
  revision: 1,
  members: [game, engine, tools],
  extraPaths: [],
  readablePaths: [],
  network: false,
};
const running = [{ kind: 'terminal' }, { kind: 'terminal' }, { kind: 'background', label: 'npm run dev' }];
const summary = (change, language = 'en') =>
  summarise({ ...beginDraft(base), ...change }, running, language, createTranslate(language));

test('an unchanged draft has an empty summary', () => {
  expect(summary({})).toEqual({ changes: [], caveats: [], stops: [] });
});

test('changing the name, order or aliases stops nothing', () => {
  expect(summary({ name: 'Moon', members: [game, tools, { ...engine, alias: 'core' }] })).toEqual({
    changes: ['Renames the workspace to “Moon”.', 'Reorders the folders.', 'Changes the alias of core.'],
    caveats: [],
    stops: [],
  });
});

test('a change of grant names what it stops, and what stays writable', () => {
  expect(summary({ members: [game, { ...engine, access: 'read' }] })).toEqual({
    changes: ['Removes tools.', 'Makes engine read-only.'],
    caveats: ['tools remains writable because it is inside game.'],
    stops: ['2 terminals will be restarted.', '1 command will be stopped: npm run dev.'],
  });
});

test('swapping a folder for one of the same name tells them apart', () => {
  expect(summary({ members: [game, member('/y/engine'), tools] }).changes).toEqual([
    'Adds y/engine.',
    'Removes x/engine.',
  ]);
});

test('Chinese lists use the enumeration comma', () => {
  expect(summary({ members: [game] }, 'zh-CN').changes).toEqual(['移除 engine、tools。']);
});
