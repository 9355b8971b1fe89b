import { expect, test } from 'vitest';
import { statesTarget, targetOf } from './target.ts';

test.each(['javascript:alert(1)', 'file:///etc/passwd', 'banyan://app/', '//example.invalid', 'a.ts', ''])(
  '"%s" is no target',
  (href) => expect(targetOf(href)).toBeUndefined(),
);

test('the host that is shown is the one that would be reached', () => {
  const posing = 'https://bank.invalid@evil.invalid/';
  expect(targetOf(posing).shown).toBe('evil.invalid');
  expect(statesTarget(posing, targetOf(posing))).toBe(false);
  expect(targetOf('https://bаnk.invalid').shown).toMatch(/^xn--/);
  expect(statesTarget('https://bank.invalid', targetOf('https://bank.invalid'))).toBe(true);
});
