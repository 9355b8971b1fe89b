import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ScratchSpace } from './scratch.ts';

test.each([
  ['linux', true],
  ['win32', false],
])('on %s, a new cache gets Cargo’s config and not its token, and a used one is left alone', (platform, isLink) => {
  const root = mkdtempSync(join(tmpdir(), 'banyan-test-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  const [cargoHome, outside] = ['cargo', 'outside'].map((name) => join(root, name));
  for (const folder of [cargoHome, outside]) mkdirSync(folder);
  for (const name of ['config.toml', 'credentials.toml']) writeFileSync(join(cargoHome, name), 'mirror');
  const space = new ScratchSpace(join(root, 'scratch'), cargoHome);
  const cargo = join(space.of('w').cache, 'cargo');

  space.prepare(space.of('w'));
  const config = join(cargo, 'config.toml');
  expect([readFileSync(config, 'utf8'), lstatSync(config).isSymbolicLink()]).toEqual(['mirror', isLink]);
  expect(existsSync(join(cargo, 'credentials.toml'))).toBe(false);

  rmSync(cargo, { recursive: true });
  symlinkSync(outside, cargo, 'junction');
  space.prepare(space.of('w'));
  expect(existsSync(join(outside, 'config.toml'))).toBe(false);
});
