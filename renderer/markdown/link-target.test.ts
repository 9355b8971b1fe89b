import { expect, test } from 'vitest';
import { parseLinkTarget, textShowsTarget } from './link-target.ts';

test.each(['javascript:alert(1)', 'file:///etc/passwd', 'banyan://app/', '//example.invalid', 'a.ts', ''])(
  '"%s" is not a link target',
  (href) => expect(parseLinkTarget(href)).toBeUndefined(),
);

test('the host that is shown is the one that would be reached', () => {
  const spoofed = 'https://bank.invalid@evil.invalid/';
  expect(parseLinkTarget(spoofed).shown).toBe('evil.invalid');
  expect(textShowsTarget(spoofed, parseLinkTarget(spoofed))).toBe(false);
  expect(parseLinkTarget('https://bаnk.invalid').shown).toMatch(/^xn--/);
  expect(textShowsTarget('https://bank.invalid', parseLinkTarget('https://bank.invalid'))).toBe(true);
});
