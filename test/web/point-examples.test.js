import { expect, test } from 'vitest';
import { POINTS } from '../../src/core/model/names.ts';
import { loadSources } from '../../src/spec/load.ts';
import { asMarkdown, asYaml } from '../../src/web/dev/point-examples.ts';

test.each([
  ['app.yaml', ({ key }) => asYaml(key)],
  ['app.md', ({ key, number, title }) => `## ${number}. ${title}\n\n${asMarkdown(key)}`],
])('the nine examples make a valid %s', (path, write) => {
  const { diagnostics, points } = loadSources([{ path, text: POINTS.map(write).join('\n\n') }]);
  expect(diagnostics).toEqual([]);
  expect(points.filter((point) => point.specified)).toHaveLength(9);
});
