import type { Actor } from '../../core/access/actor.ts';
import { refusal } from '../../core/errors.ts';
import { evaluate } from '../../core/expression/evaluate.ts';
import { verbatim } from '../../core/messages/catalogue.ts';
import type { Model } from '../../core/model/model.ts';
import { formatDuration } from '../../core/values/duration.ts';
import { writeJson } from '../../core/values/json.ts';
import type { Value } from '../../core/values/value.ts';
import { attemptFor } from '../../engine/calls/delivery.ts';
import type { Told } from '../../engine/calls/notify.ts';
import { runSchedules } from '../../engine/calls/schedules.ts';
import { type App, contextOf } from '../../engine/context.ts';
import { holderOfLatestLink, supposeLinks } from '../../engine/links/supposed.ts';
import { openApp } from '../../engine/open.ts';
import { personById } from '../../engine/people.ts';
import { worldOf } from '../../engine/query.ts';
import { fireDueTimers, nextTimerAt } from '../../engine/timers/fire.ts';
import type { Coverage } from '../coverage.ts';
import { watchWrites } from '../promises.ts';
import type { Given, Reply } from '../scenario.ts';

export type Database = App['database'];

interface Watching {
  coverage?: Coverage;
  watchesPromises?: boolean;
  /** Queues mail, so that an address without an account is a recipient. Nothing sends it. */
  watchesMail?: boolean;
  /** Off unless it is needed, as a frequent schedule makes every long wait slow. */
  runsSchedules?: boolean;
}

/**
 * The real engine under a clock that moves only when told to. It also knows the id of each person
 * and record that a scenario has named.
 */
export class Simulation {
  readonly ids = new Map<string, string>();
  private runsSchedules = false;

  private constructor(
    readonly app: App,
    private readonly time: { now: number },
    readonly coverage: Coverage | undefined,
    /** What each notification said to whom, by the id of its delivery. */
    readonly told: Map<string, Told[]>,
  ) {}

  static async open(
    model: Model,
    database: Database,
    start: number,
    { coverage, watchesPromises, watchesMail, runsSchedules = false }: Watching = {},
  ): Promise<Simulation> {
    const time = { now: start };
    const app = await openApp(model, database, {
      clock: () => time.now,
      sendsMail: watchesMail ?? false,
    });
    const watch = watchesPromises ? await watchWrites(app) : undefined;
    const afterStep: App['afterStep'] = async (writing, step) => {
      await watch?.(writing, step);
      if (step.action === 'create') await supposeLinks(writing, step);
    };
    const told = new Map<string, Told[]>();
    const afterNotifying = watchesMail ? told.set.bind(told) : undefined;
    const watched = { ...app, afterStep, afterNotifying, observe: coverage?.observe };
    const simulation = new Simulation(watched, time, coverage, told);
    simulation.runsSchedules = runsSchedules;
    return simulation;
  }

  /** Sets what a transition's `ask` is answered from now on. By default it succeeds, with no body. */
  answerWith({ status, body }: Reply = { status: 200 }): void {
    this.app.ask = async () => attemptFor(status, this.json(body));
  }

  json(given: Given | undefined): string | undefined {
    return given && writeJson(this.value(given));
  }

  /** Gives a function that puts the clock, the constants and the names back as they are now. */
  mark(): () => void {
    const [{ now }, ids] = [this.time, [...this.ids]];
    const { constants } = this.app;
    return () => {
      this.time.now = now;
      this.app.constants = constants;
      this.ids.clear();
      for (const [name, id] of ids) this.ids.set(name, id);
    };
  }

  nameOf(id: unknown): string | undefined {
    return [...this.ids].find(([, known]) => known === id)?.[0];
  }

  idOf(name: string): string {
    const id = this.ids.get(name);
    if (id === undefined) throw new Error(`Nothing has the name ${name}`);
    return id;
  }

  /** With `link`, `name` is that of the record that the link opens. */
  async actorFor(name: string | undefined, link?: string): Promise<Actor> {
    if (name === undefined) return 'visitor';
    if (link) return holderOfLatestLink(this.app, link, this.idOf(name));
    const person = await personById(contextOf(this.app, 'system'), this.idOf(name));
    if (!person)
      throw refusal('UNAUTHENTICATED', verbatim(`${name} is not active, and so cannot act.`));
    return person;
  }

  /** As a request would send it. A file that has not been uploaded stands for its name. */
  value(given: Given): Value {
    switch (given.kind) {
      case 'literal':
        return given.value;
      case 'name':
        return this.idOf(given.name);
      case 'file':
        return given.name;
      case 'list':
        return given.items.map((item) => this.value(item));
      case 'map':
        return Object.fromEntries(
          given.entries.map(({ name, value }) => [name, this.value(value)]),
        );
      case 'expression': {
        const { now, today } = contextOf(this.app, 'system');
        const value = evaluate(given.expression.root, { now, today }, worldOf(this.app)) ?? null;
        return typeof value === 'number' ? formatDuration(value) : value;
      }
    }
  }

  /**
   * Moves the clock on, and stops at each due time to fire its timers. Gives up, and says so, if
   * that takes more than `mostStops`.
   */
  async advance(milliseconds: number, mostStops: number): Promise<boolean> {
    const end = this.time.now + milliseconds;
    for (let stops = 0; stops <= mostStops; stops++) {
      const due = Math.min(
        (await nextTimerAt(this.app)) ?? Infinity,
        this.runsSchedules ? await runSchedules(this.app) : Infinity,
      );
      if (due > end) {
        this.time.now = end;
        return true;
      }
      this.time.now = Math.max(this.time.now, due);
      await fireDueTimers(this.app);
    }
    return false;
  }
}
