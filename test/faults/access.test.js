import { expect, test } from 'vitest';
import { DATABASES } from '../support/databases.js';
import { randomness } from '../support/random.js';
import { compareActions, compareCreation } from './access/actions.js';
import {
  compareExport,
  compareFiles,
  compareLists,
  compareLiveUpdates,
  compareSearch,
  compareTools,
} from './access/reads.js';
import { castOf, forceStates, isFile, plant, sceneOf } from './access/stage.js';
import { Table } from './access/table.js';
import { startTeams } from './access/teams.js';
import { EXAMPLES, startExample } from './support/examples.js';
import { IS_LONG, PATIENCE, report, sized } from './support/run.js';

const [SQLITE, POSTGRES] = DATABASES;
const PATHS = ['API', 'MCP', 'export', 'files', 'import', 'live updates', 'search'];
const COMPARISONS = [
  compareLists,
  compareExport,
  compareSearch,
  compareFiles,
  compareActions,
  compareCreation,
];

const WIDENINGS = {
  'as written': () => false,
  'with more imports and exports': (index) => index % 2 === 0,
};
const [AS_WRITTEN, WIDENED] = Object.keys(WIDENINGS);

const runsOf = (example, index) =>
  sized(
    [[index === 0 && !POSTGRES.skip ? POSTGRES : SQLITE, WIDENED]],
    [
      [SQLITE, AS_WRITTEN],
      [POSTGRES, WIDENED],
    ],
  ).map((run) => [example, ...run]);

const TEAMS = 'teams with denials';
const RUNS = [
  ...EXAMPLES.flatMap(runsOf),
  ...sized([SQLITE], DATABASES).map((kind) => [TEAMS, kind, AS_WRITTEN]),
];

for (const [example, kind, widening] of RUNS) {
  const name = `${example} ${widening}, ${kind.name}`;
  test.skipIf(kind.skip)(`access agrees with the reference: ${name}`, PATIENCE, async () => {
    const site = await (example === TEAMS
      ? startTeams(kind)
      : startExample(example, kind, WIDENINGS[widening]));
    const random = randomness(5);
    const { entities } = site.app.model;
    await plant(site);
    const cast = await castOf(site);
    const table = new Table(random, sized(0.1, 1));
    // Over these rounds each record is in each state once.
    const rounds = Math.max(...entities.map(({ lifecycle }) => lifecycle?.states.length ?? 1));
    for (const round of IS_LONG ? Array(rounds).keys() : [random.below(rounds)]) {
      await forceStates(site, (states, index) => states[(index + round) % states.length]);
      const scene = await sceneOf(site, cast);
      await compareLiveUpdates(table, scene);
      for (const actor of scene.actors) {
        if (actor.mcp) await compareTools(table, scene, actor);
        for (const entity of entities)
          for (const compare of COMPARISONS) await compare(table, scene, actor, entity);
      }
    }
    expect(table.disagreements.slice(0, 25)).toEqual([]);
    const hasFiles = entities.some(({ fields }) =>
      fields.flatMap((it) => it.fields ?? it).some(isFile),
    );
    expect(Object.keys(table.counts).sort()).toEqual(
      PATHS.filter((it) => hasFiles || it !== 'files'),
    );
    const counts = Object.entries(table.counts);
    if (IS_LONG && widening === WIDENED)
      expect(counts.filter(([, { granted }]) => granted === 0)).toEqual([]);
    const figures = counts.flatMap(([path, { compared, granted }]) => [
      [`comparisons by ${path}`, compared],
      [`of those by ${path}, granted`, granted],
    ]);
    report(`Access: ${name}`, Object.fromEntries(figures));
  });
}
