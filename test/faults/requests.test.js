import { expect, onTestFinished, test, vi } from 'vitest';
import { DATABASES } from '../support/databases.js';
import { randomness } from '../support/random.js';
import { badRequest } from './fuzz/requests.js';
import { startTarget } from './fuzz/target.js';
import { EXAMPLES } from './support/examples.js';
import { PATIENCE, report, sized, tally } from './support/run.js';

const [SQLITE, POSTGRES] = DATABASES;
/** Requests that happen to be good wear the data down, so each batch has an application of its own. */
const [BATCHES, BATCH] = sized([3, 600], [30, 3000]);
/** These take most of what people type, and are tried more often. */
const RICH =
  /^\/api\/(records\/:entity(\/:id)?$|.*actions|mcp|totals|preview|options|import|export)/;

function faultOf({ method }, { status, type, text }) {
  if (status >= 500 || /"code":"INTERNAL"/.test(text)) return `${status} ${text}`;
  const isExplained =
    /json/.test(type) && (method === 'HEAD' || /"(detail|message)":"./.test(text));
  return status >= 400 && !isExplained ? `${status} without a reason: ${text}` : undefined;
}

test(`${BATCHES * BATCH} bad requests get answers, and none is a 500`, PATIENCE, async () => {
  const log = vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => log.mockRestore());
  const [faults, statuses, reached] = [[], [], new Set()];
  for (let batch = 0; batch < BATCHES; batch++) {
    const kind = batch % 3 === 2 && !POSTGRES.skip ? POSTGRES : SQLITE;
    const [example, random] = [EXAMPLES[batch % EXAMPLES.length], randomness(400 + batch)];
    const target = await startTarget(example, kind, batch % 5 === 1);
    const turns = target.routes.flatMap((route) =>
      Array(
        RICH.test(route.url) && !(route.url === '/api/mcp' && route.method !== 'POST') ? 8 : 1,
      ).fill(route),
    );
    expect(turns.length).toBeLessThan(BATCH);
    try {
      for (let n = 0; n < BATCH; n++) {
        const route = turns[n % turns.length];
        const request = badRequest(random, target.scene, route);
        const answer = await target
          .send(request)
          .catch((error) => ({ status: 599, text: String(error) }));
        const logged = log.mock.calls.splice(0).join('');
        const fault = logged.includes('"level":"error"') ? logged : faultOf(request, answer);
        const { actor, method, path, headers, body } = request;
        if (fault) {
          const { authorization, cookie, accept, ...shown } = headers;
          const sent = `${method} ${path} ${JSON.stringify(shown)} ${body ?? ''}`.slice(0, 700);
          faults.push(`${example}, ${kind.name}, ${actor.email}: ${sent}\n${fault.slice(0, 700)}`);
          console.log(faults.at(-1));
        }
        if (answer.status === 401 && actor.id) await target.signIn(actor);
        statuses.push(`answered ${answer.status}`);
        reached.add(`${route.method} ${route.url}`);
      }
    } finally {
      await target.close();
    }
    const figures = { requests: statuses.length, routes: reached.size, faults: faults.length };
    report('Bad requests', { ...figures, ...Object.fromEntries(tally(statuses.sort())) });
  }
  expect(faults.length, 'faults, printed above').toBe(0);
  // Requests that all failed at the door would show little.
  expect(statuses).toEqual(
    expect.arrayContaining([200, 400, 403, 404, 422].map((it) => `answered ${it}`)),
  );
});
