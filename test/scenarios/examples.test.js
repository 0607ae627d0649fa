import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hasStates } from '../../src/core/model/lifecycle.ts';
import { SCREEN_KINDS } from '../../src/core/model/screen-kinds.ts';
import { clientFor } from '../../src/engine/client.ts';
import { contextOf } from '../../src/engine/context.ts';
import { openApp } from '../../src/engine/open.ts';
import { everyone } from '../../src/engine/people.ts';
import { readHome } from '../../src/engine/read/overview.ts';
import { Coverage } from '../../src/scenarios/coverage.ts';
import { playDemo } from '../../src/scenarios/demo.ts';
import { loadScenarios, runScenario, scenarioFiles } from '../../src/scenarios/run.ts';
import { loadSpecification } from '../../src/spec/load.ts';
import { openScratchDatabase } from '../../src/store/open.ts';
import { ROOT } from '../support/available.js';
import { DATABASES } from '../support/databases.js';

const EXAMPLES = readdirSync(join(ROOT, 'examples')).map((name) => ({
  name,
  ...loadSpecification(join(ROOT, 'examples', name)),
}));

const PRESENTS = {
  'Christmas Day': '2026-12-25T04:00:00Z',
  'a Sunday on which clocks change': '2027-03-28T01:10:00Z',
  'the first minutes of a year': '2028-01-01T00:20:00Z',
  'a Tuesday after the listed holidays end': '2031-10-07T15:00:00Z',
};

test('the examples have no faults, and use every kind of screen', () => {
  const faults = EXAMPLES.flatMap(({ diagnostics }) => diagnostics);
  expect(faults).toEqual([]);
  const kinds = EXAMPLES.flatMap(({ model }) => model.screens.map(({ kind }) => kind));
  expect(new Set(kinds)).toEqual(new Set(Object.keys(SCREEN_KINDS)));
});

describe.each(DATABASES)('on $name', ({ skip, scratchUrl }) => {
  describe.skipIf(skip).each(EXAMPLES)('$name', ({ model, folder }) => {
    const coverage = new Coverage(model);

    for (const file of scenarioFiles(folder)) {
      const { script, diagnostics } = loadScenarios(model, folder, file);
      test(`${file} has no faults`, () => expect(diagnostics).toEqual([]));
      test.each(script?.scenarios ?? [])('$name', async (scenario) => {
        const database = await openScratchDatabase(scratchUrl);
        expect(await runScenario(model, script, scenario, database, coverage)).toEqual([]);
      });
    }

    test('those scenarios exercise every transition, rule and grant', () => {
      expect(coverage.report().gaps).toEqual([]);
    });

    // The day matters to a demo's dates, which do not depend on the database.
    const presents = Object.entries(PRESENTS).slice(0, scratchUrl ? 1 : undefined);

    test.each(presents)('the demo fills every state on %s', async (_, present) => {
      const database = await openScratchDatabase(scratchUrl);
      onTestFinished(() => database.close());
      expect(await playDemo(model, database, folder, Date.parse(present))).toEqual([]);
      const app = await openApp(model, database);
      const system = clientFor(app, () => 'system');
      for (const person of await everyone(contextOf(app, 'system')))
        expect(await readHome(contextOf(app, person))).toHaveProperty('waiting');
      const held = async (entity, field) => {
        const { items } = await system.list(entity, { limit: 200 });
        return new Set(items.flatMap((item) => item[field]));
      };
      const namesOf = (items) => new Set(items.map(({ name }) => name));
      for (const { name, lifecycle } of model.entities.filter(hasStates)) {
        expect(await held(name, 'state')).toEqual(namesOf(lifecycle.states));
      }
      const roles = model.roles.filter(
        (role) => role.name !== 'public' && !role.heldThrough && !role.byLink,
      );
      expect(await held('User', 'roles')).toEqual(namesOf(roles));
    });
  });
});
