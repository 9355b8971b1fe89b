import { expect, test } from 'vitest';
import { parseLinkTarget, textShowsTarget } from './link-target.ts';

test.each(['javascript:alert(1)', 'file:///etc/passwd', 'banyan://app/', '//example.invalid', 'a.ts', ''])(
  '"%s" is no target',
  (href) => expect(parseLinkTarget(href)).toBeUndefined(),
);

test('the host that is shown is the one that would be reached', () => {
  const posing = 'https://bank.invalid@evil.invalid/';
  expect(parseLinkTarget(posing).shown).toBe('evil.invalid');
  expect(textShowsTarget(posing, parseLinkTarget(posing))).toBe(false);
  expect(parseLinkTarget('https://bаnk.invalid').shown).toMatch(/^xn--/);
  expect(textShowsTarget('https://bank.invalid', parseLinkTarget('https://bank.invalid'))).toBe(true);
});
