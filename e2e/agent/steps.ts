import { expect } from '../support/fixtures.ts';

export const DONE = { text: 'Done.' };

export const ofType = async (work, type) => (await work.log()).filter((event) => event.type === type);

/** Makes the calls in one response, and returns what the model was told about each. */
export async function resultsOf(work, model, ...calls: [string, unknown][]) {
  model.play({ calls: calls.map(([name, input]) => ({ name, input })) }, DONE);
  expect(await work.send('go')).toMatchObject({ ok: true });
  return model.results().slice(-calls.length);
}
