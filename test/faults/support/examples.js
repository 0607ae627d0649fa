import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parseDocument } from 'yaml';
import { playDemo } from '../../../src/scenarios/demo.ts';
import { startApp } from '../../support/app.js';
import { ROOT } from '../../support/available.js';
import { temporaryFolder } from '../../support/databases.js';

export const EXAMPLES = readdirSync(join(ROOT, 'examples'));
const NOW = '2026-06-17T10:00:00Z';

export const exampleFolder = (name) => join(ROOT, 'examples', name);

export const exampleText = (name) => readFileSync(join(ROOT, 'examples', name, 'app.yaml'), 'utf8');

/**
 * An example with its demo played, a clock that stands still, and no rate limit. The examples
 * grant few imports and exports: the read and create grants that `widens(index)` picks gain them.
 */
export async function startExample(name, kind, widens = () => false, options = {}) {
  const document = parseDocument(exampleText(name));
  for (const limit of ['REQUESTS_PER_MINUTE', 'VISITOR_WRITES_PER_MINUTE'])
    document.setIn(['constants', limit], limit.startsWith('REQUESTS') ? 0 : 1_000_000);
  // A member role can only read people, and a link is for one record.
  const grantsOf = (role) =>
    (role.get('grants')?.items ?? []).filter(
      (it) => !role.has('byLink') && (!role.has('heldThrough') || it.get('entity') !== 'User'),
    );
  const grants = document.get('roles').items.flatMap(({ value }) => grantsOf(value));
  for (const [held, added] of Object.entries({ read: 'export', create: 'import' })) {
    const lists = grants
      .map((grant) => grant.get('can'))
      .filter((can) => can.toJSON().includes(held));
    for (const can of lists.filter((_, index) => widens(index)))
      if (!can.toJSON().includes(added)) can.add(document.createNode(added));
  }
  // It is loaded from a folder, so that it finds its templates.
  const copy = temporaryFolder();
  cpSync(exampleFolder(name), copy.path, { recursive: true });
  writeFileSync(join(copy.path, 'app.yaml'), String(document));
  const settings = { now: NOW, folder: exampleFolder(name), ...options };
  const site = await startApp(copy.path, kind, settings).finally(copy.remove);
  const { model, database } = site.app;
  expect(await playDemo(model, database, join(ROOT, 'examples', name), Date.parse(NOW))).toEqual(
    [],
  );
  return site;
}
