import { describe } from 'vitest';
import { call } from '../support/model.ts';
import { expect, test } from '../support/windowless.ts';
import { Work } from '../support/work.ts';
import { LINUX_BACKENDS, launchOn } from './homes.ts';
import { GREP, plant } from './planted-secrets.ts';

describe.runIf(process.platform === 'linux').each(LINUX_BACKENDS)('%s', (backend) => {
  test('one grep of the home sends the model its ordinary files, and no secret', async ({ launch, disk, model }) => {
    plant(disk);
    const work = await Work.create(await launchOn(backend, { launch, disk }, model.env), [
      disk.repository('home/game'),
    ]);
    model.play(
      call('shell', { command: GREP }),
      call('grep', { pattern: 'planted', path: '~' }),
      call('read_file', { path: '~/.claude.json' }),
      { text: 'Done.' },
    );
    expect(await work.send('Look', [disk.path('home/.zshrc')])).toMatchObject({ ok: true });
    const sent = JSON.stringify(model.requests.at(-1));
    expect(sent.match(/planted tomatoes/g)).toHaveLength(2);
    // The two remaining matches are the search pattern in the two tool calls.
    expect(sent.replaceAll('planted tomatoes', '').match(/planted/g)).toHaveLength(2);
    expect(model.results()[2]).toContain(`request_access with read set to ${disk.home}/.claude.json`);
  });
});
