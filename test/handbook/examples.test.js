import { expect, onTestFinished, test } from 'vitest';
import { contextOf } from '../../src/engine/context.ts';
import { explainRecord } from '../../src/engine/explain/record.ts';
import { readAvailableActions } from '../../src/engine/guidance/available-actions.ts';
import { openApp } from '../../src/engine/open.ts';
import { everyone } from '../../src/engine/people.ts';
import { listRecords } from '../../src/engine/read/list.ts';
import { playDemo } from '../../src/scenarios/demo.ts';
import { openDatabase } from '../../src/store/open.ts';
import { modelOf } from '../support/app.js';

const names = (items) => items.map(({ name }) => name);

async function expectAgreement(context, entity, view) {
  const { hidden, locked, actions } = await explainRecord(context, entity, view.id);
  const absent = names(entity.fields).filter((name) => !(name in view));
  expect(names(hidden.filter(({ why }) => why[0].kind === 'grant'))).toEqual(absent);
  const all = ['update', 'delete', 'comment', ...names(entity.lifecycle?.transitions ?? [])];
  const withheld = actions.filter(({ why }) => /grant|state|transition/.test(why[0].kind));
  expect(names(withheld)).toEqual(all.filter((name) => !view._can.includes(name)));
  const { editable } = await readAvailableActions(context, entity, view.id);
  expect(names(locked).filter((name) => editable.includes(name))).toEqual([]);
  return absent.length + withheld.length;
}

test.each(['expenses', 'helpdesk', 'leave', 'purchasing'])(
  "in the demo of %s, explanations cover just what the engine's reads withhold",
  async (example) => {
    const [model, database] = [modelOf(`examples/${example}`), await openDatabase(':memory:')];
    onTestFinished(() => database.close());
    expect(await playDemo(model, database, `examples/${example}`)).toEqual([]);
    const app = Object.assign(await openApp(model, database), { explains: true });
    let explained = 0;
    for (const person of await everyone(contextOf(app, 'system'))) {
      const context = contextOf(app, person);
      for (const entity of model.entities) {
        const { items } = await listRecords(context, entity, { limit: 3 }).catch((error) =>
          error.code === 'FORBIDDEN' ? { items: [] } : Promise.reject(error),
        );
        for (const view of items) explained += await expectAgreement(context, entity, view);
      }
    }
    expect(explained).toBeGreaterThan(100);
  },
);
