import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from '../support/fixtures.ts';
import { call } from '../support/model.ts';
import { processesWith, Work, wholeLog } from '../support/work.ts';

/** `BANYAN_TEST_KILLS=200 npm test -- kills` is the full run. */
const KILLS = Number(process.env.BANYAN_TEST_KILLS ?? 5);
const LATEST_KILL_MS = 1500;

/** Runs in the page: commits in one workspace and turns in another, without end, reporting each that is confirmed. */
function keepBusy({ committed, sessions, sets, linger }) {
  const { banyan, confirmed } = window;
  const forever = async (step) => {
    for (;;) await step();
  };
  forever(async () => {
    const { id, revision } = (await banyan.workspaces.list()).value.find(({ id }) => id === committed);
    if (revision % 3 === 0) await banyan.sessions.run({ id: sessions[0], command: linger });
    const next = revision + 1;
    const result = await banyan.workspaces.commit({
      id,
      revision,
      name: `r${next}`,
      ...sets[next % 2],
      stopRunning: true,
    });
    confirmed(result.ok ? { revision: next } : { error: result.message });
  });
  for (const id of sessions) {
    forever(async () => {
      const text = crypto.randomUUID();
      const result = await banyan.sessions.send({ id, text });
      confirmed(result.ok ? { id, text } : { error: result.message });
    });
  }
}

test(`${KILLS} kills during commits and turns leave each workspace whole, all that was confirmed, and no process`, async ({
  launch,
  disk,
  model,
}) => {
  test.setTimeout(30_000 * (KILLS + 1));
  const tag = randomUUID();
  const linger = `setsid sh -c 'trap "" TERM HUP; sleep 1000; : ${tag}' &`;
  const respond = ({ messages }) => {
    model.play(respond);
    model.requests.length = 0;
    return messages.at(-1).role === 'tool'
      ? { text: ['Do', 'ne.'], pauseMs: 3 }
      : call('shell', { command: `date > stamp; sh -c 'sleep 0.03; : ${tag}'` });
  };
  model.play(respond);
  const [a, b, c] = ['a', 'b', 'c'].map((name) => ({ path: disk.folder(name) }));
  const sets = [
    { members: [a, c], network: true },
    { members: [a, b], network: false },
  ];
  let app = await launch({ env: model.env });
  const [committed, steady] = [
    await Work.create(app, [a, b], { name: 'r1' }),
    await Work.create(app, [disk.folder('d')]),
  ];
  await committed.terminal();
  const sessions = [committed.session.id, steady.session.id];
  const confirmed = [];

  for (const delay of await fc.sample(fc.noBias(fc.nat(LATEST_KILL_MS)), { seed: 7, numRuns: KILLS })) {
    await app.page.exposeFunction('confirmed', (fact) => confirmed.push(fact));
    await app.page.evaluate(keepBusy, { committed: committed.workspace.id, sessions, sets, linger });
    await setTimeout(delay);
    // Without this wait, a slow machine would pass the test before anything was confirmed.
    await expect.poll(() => ['revision', 'text'].every((kind) => confirmed.some((fact) => fact[kind]))).toBe(true);
    await app.kill();
    await expect.poll(() => [...processesWith(tag), ...processesWith(`${disk.root}/`)]).toEqual([]);

    app = await launch({ env: model.env });
    const [{ revision, ...workspace }, other] = await app.call('workspaces.list');
    expect(revision).toBeGreaterThanOrEqual(confirmed.findLast((fact) => fact.revision)?.revision ?? 1);
    expect([workspace, other]).toMatchObject([{ name: `r${revision}`, ...sets[revision % 2] }, steady.workspace]);
    expect([await app.call('store.notice'), confirmed.filter(({ error }) => error)]).toEqual([null, []]);
    for (const id of sessions) {
      const { events, unanswered } = await wholeLog(app, id);
      expect(unanswered).toEqual([]);
      const texts = new Set(events.map(({ content }) => content?.[0]?.text));
      expect(confirmed.filter((fact) => fact.id === id && !texts.has(fact.text))).toEqual([]);
    }
  }
  console.log(
    `${confirmed.filter((fact) => fact.revision).length} commits and ${confirmed.filter((fact) => fact.text).length} turns were confirmed`,
  );
});

test('a placeholder hooks folder that a killed app left in a repository is removed at the next start', async ({
  launch,
  disk,
}) => {
  const member = disk.repository('a');
  disk.sh('rm -r .git/hooks', member);
  const app = await launch();
  await (await Work.create(app, [member])).run('true');
  await app.kill();
  expect(disk.has('a/.git/hooks')).toBe(true);
  await (await launch()).call('sandbox.status');
  expect(disk.has('a/.git/hooks')).toBe(false);
});
