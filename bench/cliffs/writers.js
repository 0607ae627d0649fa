import assert from 'node:assert/strict';
import { withApplication } from '../support/application.js';
import { figure, secondsFor } from '../support/figures.js';
import { machineSeconds, pathTo } from '../support/processes.js';

export const title = 'submitting leave requests and purchase orders, with 1 writer and with 16';
export const only = 'PostgreSQL';

const [WRITERS, ROUNDS, DRAFTS_A_TURN] = [16, 3, 8];
const YEAR = new Date().getFullYear() + 1;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** The Tuesdays to Thursdays of next year that are far from Christmas, so that none is a holiday. */
const DAYS = times(330, (day) => new Date(Date.UTC(YEAR, 0, 8 + day)))
  .filter((date) => [2, 3, 4].includes(date.getUTCDay()))
  .map((date) => date.toISOString().slice(0, 10));

// Each gives, for one writer, their client and a function that makes their next draft.

async function employee({ person, system }, index) {
  const manager = await person(`manager${index}`, ['manager']);
  const client = await person(`employee${index}`, ['employee'], { manager: manager.id });
  await system.create('Allowance', { employee: client.id, year: YEAR, entitlement: '200' });
  return { client, draft: (count) => client.create('Request', { firstDay: DAYS[count] }) };
}

async function newBudget({ person, system }, index) {
  const approvers = [];
  for (const letter of 'abc') approvers.push((await person(`${letter}${index}`, ['approver'])).id);
  const name = `Centre ${index}`;
  const centre = await system.create('CostCentre', { name, code: `CC-${100 + index}`, approvers });
  const budget = await system.create('Budget', { costCentre: centre.id, amount: '1000000' });
  const supplier = await system.create('Supplier', { name, email: 'orders@example.com' });
  await (await person(`controller${index}`, ['controller'])).do('Supplier', supplier.id, 'vet');
  return { budget: budget.id, supplier: supplier.id };
}

function requester(sharesBudget) {
  let references;
  return async (application, index) => {
    if (!sharesBudget || !references) references = await newBudget(application, index);
    const client = await application.person(`employee${index}`, ['employee']);
    const values = { ...references, purpose: 'Paper', lines: [{ item: 'Paper', price: '9.50' }] };
    return { client, draft: () => client.create('Order', values) };
  };
}

/** Counts how often the database has a transaction begin again. */
function countRollbacks({ database }) {
  const [counter, { transaction }] = [{ rollbacks: 0 }, database];
  database.transaction = (work, options) => {
    let attempts = 0;
    return transaction((connection) => {
      if (attempts++ > 0) counter.rollbacks++;
      return work(connection);
    }, options);
  };
  return counter;
}

async function measure(application, { name, entity, writer, isShared }) {
  const writers = [];
  for (let index = 0; index < WRITERS; index++)
    writers.push({ ...(await writer(application, index)), drafts: [] });
  // People's drafts lie among each other's, as they do when they are written over time.
  for (let count = 0; count < (2 * ROUNDS + 1) * DRAFTS_A_TURN; count++)
    for (const { draft, drafts } of writers) drafts.push((await draft(count)).id);
  await application.analyse();
  const counter = countRollbacks(application.app);
  async function submitSome({ client, drafts }) {
    for (const id of drafts.splice(0, DRAFTS_A_TURN))
      assert.equal((await client.do(entity, id, 'submit')).state, 'pending');
  }
  const together = () => Promise.all(writers.map(submitSome));
  await together();
  counter.rollbacks = 0;
  const [alone, atOnce] = [1, 2].map(() => ({ seconds: 0, machine: 0 }));
  async function time(tally, work) {
    const machine = machineSeconds();
    tally.seconds += await secondsFor(work);
    tally.machine += machineSeconds() - machine;
  }
  for (let round = 0; round < ROUNDS; round++) {
    await time(alone, async () => {
      for (const each of writers) await submitSome(each);
    });
    await time(atOnce, together);
  }
  const [one, all] = [alone.seconds, atOnce.seconds];
  const writes = ROUNDS * WRITERS * DRAFTS_A_TURN;
  const rollbacks = counter.rollbacks / writes;
  return [
    figure(`${name}, 1 writer`, writes / one, 'a second'),
    figure(`${name}, 16 writers`, writes / all, 'a second'),
    figure(`${name}, 16 against 1`, one / all, 'times as many', { atLeast: 1.5 }),
    figure(`${name}, 1 writer keeps busy`, alone.machine / one, 'cores'),
    figure(`${name}, 16 writers keep busy`, atOnce.machine / all, 'cores'),
    figure(`${name}, rollbacks`, rollbacks, 'a write', isShared ? undefined : { atMost: 0.1 }),
  ];
}

export async function run(database) {
  const purchasing = { example: 'purchasing', entity: 'Order' };
  const figures = [];
  for (const load of [
    { name: 'Leave', example: 'leave', entity: 'Request', writer: employee },
    { name: 'Orders on a budget each', ...purchasing, writer: requester(false) },
    { name: 'Orders on one budget', ...purchasing, writer: requester(true), isShared: true },
  ]) {
    const folder = pathTo(`../examples/${load.example}`);
    figures.push(...(await withApplication(folder, database, (app) => measure(app, load))));
  }
  return figures;
}
