// A session for windowless tests, whose scripted model makes one call at a time.
import { call, type ScriptedModel } from '../support/model.ts';
import { expect } from '../support/windowless.ts';
import { Work } from '../support/work.ts';

const DONE = { text: 'Done.' };

export class Conversation {
  private constructor(
    private app,
    private readonly model: ScriptedModel,
    readonly work: Work,
  ) {}

  static async start(app, model: ScriptedModel, members: string[]) {
    return new Conversation(app, model, await Work.create(app, members));
  }

  get id() {
    return this.work.session.id;
  }

  /** Quits the app, and continues in the app that `launch` starts. */
  async restart(launch) {
    await this.app.quit();
    this.app = launch();
  }

  /** A turn that plays `steps`. */
  async turn(steps = [], text = 'go', files?: string[]) {
    this.model.play(...steps, DONE);
    expect(await this.app.attempt('sessions.send', { id: this.id, text, files })).toMatchObject({ ok: true });
  }

  /** A turn with one call. Returns what the model was told about it. */
  async use(name: string, input: unknown) {
    await this.turn([call(name, input)]);
    return this.model.results().at(-1);
  }

  /** A turn in which the provider reports an overflow, so that the session is compacted. */
  async compact() {
    await this.turn([{ error: { status: 400, message: 'maximum context length exceeded' } }, { text: 'A summary.' }]);
    expect(JSON.stringify(this.model.messages())).toContain('A summary.');
  }
}
