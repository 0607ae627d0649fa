import { EventEmitter, once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { httpClient } from '../../support/http.js';
import { randomness } from '../../support/random.js';

const ALL = '/api/records/Booking';
const CLIENTS = 8;
/** So many requests in a row ask for one slot, in one of two rooms. */
const RIVALS = 4;

/**
 * Clients that book, change and charge without a pause, and write down what they were told.
 * A request with an Idempotency-Key is repeated until it is answered. One without is sent once.
 */
export class Load {
  /** Each has a `mark` and an `outcome`: acknowledged, refused or unknown. */
  writes = [];
  /** Answers that no fault excuses. */
  surprises = [];
  cutOff = 0;
  unavailable = 0;
  #urls = [];
  #booked = [];
  #bookings = 0;
  #events = new EventEmitter().setMaxListeners(0);
  #isStopping = false;
  #isAbandoned = false;
  #clients;

  constructor(site, seed) {
    this.site = site;
    this.#clients = Array.from({ length: CLIENTS }, (_, n) => this.#work(randomness(seed + n)));
    onTestFinished(() => {
      this.#isAbandoned = true;
    });
  }

  /** Where requests go from now on; with none, the clients wait. */
  aimAt(servers) {
    this.#urls = servers.map(({ url }) => url);
    this.#events.emit('aimed');
  }

  async answers(count) {
    for (let n = 0; n < count; n++) await once(this.#events, 'answered');
  }

  async stop() {
    this.#isStopping = true;
    await Promise.all(this.#clients);
  }

  #choose(random, mark) {
    const guests = random.times(random.below(4), (n) => ({ name: `${mark} ${n}` }));
    const id = random.pick(this.#booked.slice(-12));
    if (id === undefined || random.chance(0.4)) {
      const slot = Math.floor(this.#bookings++ / RIVALS);
      return ['POST', ALL, { mark, guests, slot, room: random.pick(this.site.rooms) }];
    }
    return random.chance(0.5)
      ? ['PATCH', `${ALL}/${id}`, { mark, guests }]
      : ['POST', `${ALL}/${id}/actions/charge`, { mark, amount: 1 + random.below(99) }];
  }

  async #work(random) {
    while (!this.#isStopping && !this.#isAbandoned) {
      const write = { mark: `m${this.writes.length}`, outcome: 'unknown', attempts: 0 };
      this.writes.push(write);
      const request = this.#choose(random, write.mark);
      const key = random.chance(0.7) ? { 'idempotency-key': write.mark } : undefined;
      let answer;
      do {
        write.attempts++;
        answer = await this.#send(random, [...request, key]);
      } while (!answer && key && !this.#isAbandoned);
      if (answer) this.#note(write, answer);
    }
  }

  /** Gives nothing if the outcome is not known. */
  async #send(random, request) {
    while (this.#urls.length === 0) await once(this.#events, 'aimed');
    const answer = await httpClient(random.pick(this.#urls), this.site.token)
      .send(...request)
      .catch(() => undefined);
    if (answer && answer.body?.code !== 'UNAVAILABLE') return answer;
    if (answer) this.unavailable++;
    else this.cutOff++;
    await setTimeout(50);
  }

  #note(write, { status, body, text }) {
    if (status < 300) Object.assign(write, { outcome: 'acknowledged', record: body });
    else if (body?.code === 'TAKEN') write.outcome = 'refused';
    else this.surprises.push(`${write.mark}: ${status} ${text}`);
    if (status === 201) this.#booked.push(body.id);
    this.#events.emit('answered');
  }
}
