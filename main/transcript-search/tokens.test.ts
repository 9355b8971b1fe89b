import { DatabaseSync } from 'node:sqlite';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseQuery } from '../../app/text-match.ts';
import { MIGRATIONS } from '../store/schema.ts';
import { matchExpression, tokensOf } from './tokens.ts';

const database = new DatabaseSync(':memory:');
database.exec(MIGRATIONS.join(''));

function isFound(text, query) {
  database.prepare('REPLACE INTO passages (rowid, tokens) VALUES (1, ?)').run(tokensOf(text).join(' '));
  const expression = matchExpression(parseQuery(query).words);
  return expression !== '' && database.prepare('SELECT 1 FROM passages(?)').get(expression) !== undefined;
}

test('every substring of Chinese text is found, whatever surrounds it', () => {
  const characters = [...'先修复阴影，再用C写𠮷野家的テスト。'];
  for (let start = 0; start < characters.length; start++) {
    for (let end = start + 1; end <= characters.length; end++) {
      const query = characters.slice(start, end).join('');
      expect(isFound(characters.join(''), query), query).toBe(!/^[，。]$/.test(query));
    }
  }
});

test.each([
  ['flick SHADOW', true],
  ['render/pass.c', true],
  ['阴 修复', true],
  ['影阴', false],
  ['licker', false],
  ['shadow OR vulkan', false],
])('%s is found: %s', (query, expected) => {
  expect(isFound('Shadow flicker in render/pass.cpp 修复阴影', query)).toBe(expected);
});

test('any text that has a letter or a digit is found by searching for itself', () => {
  const unit = fc.constantFrom(...'"\'*^:(){}[]-+\\%_ a1É阴。😀\0', 'NEAR', ' NOT ');
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect(isFound(text, text)).toBe(/[\p{L}\p{N}]/u.test(text));
      expect(parseQuery(text).matches(text)).toBe(true);
    }),
  );
});
