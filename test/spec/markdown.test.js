import { describe, expect, test } from 'vitest';
import { POINTS } from '../../src/core/model/names.ts';
import { loadSources } from '../../src/spec/load.ts';
import { load, modelOf, testFaults } from './support.js';

const block = (yaml) => `\`\`\`yaml\n${yaml}\n\`\`\``;
const ROOM = block('Room: { fields: { name: text } }');
const entityNames = (text) => modelOf(text, 'app.md').entities.map(({ name }) => name);

describe('a Markdown specification', () => {
  test('whose points read "not shown" is valid and unspecified', () => {
    const text = POINTS.map(({ number, title }) => `## ${number}. ${title}\n\nnot shown\n`).join(
      '\n',
    );
    const { points, diagnostics } = load(`# Unknown\n\nWords.\n\n${text}`, 'app.md');
    expect(diagnostics).toEqual([]);
    expect(points).toEqual(POINTS.map(({ number }) => ({ number, specified: false })));
  });

  test.each([
    '## 3. Things',
    '# 3) Things',
    '### **3. Things**',
    '## Entities and their fields',
    '## entities And Their Fields ##',
    '3. Things\n---------',
    '# 9 lives\n\n## 3. Entities and their fields',
    '## 3. Things\n\n### 1. Rooms',
    '## 3. Things\n\n~~~text\n## 4. Not a heading\n~~~',
  ])('finds the point under %j', (heading) => {
    expect(entityNames(`${heading}\n\n${ROOM}\n`)).toEqual(['Room', 'User']);
  });

  test('merges blocks, reads indented ones and skips comments', () => {
    const indented = block('Desk:\n  fields: {}').replace(/^/gm, '  ');
    const old = `<!--\n${block('Old: { fields: {} }')}\n-->`;
    expect(entityNames(`## 3. A\n${ROOM}\n- Also:\n\n${indented}\n${old}`)).toEqual([
      'Room',
      'Desk',
      'User',
    ]);
  });

  test('keeps prose without the blocks', () => {
    const { points } = modelOf(
      `## 3. A\n\nWe have rooms.\n\n${ROOM}\n\nNo more.\n## End\nBye`,
      'app.md',
    );
    expect(points[2]).toEqual({ number: 3, specified: true, prose: 'We have rooms.\n\nNo more.' });
  });

  test('includes files from its front matter', () => {
    const { model } = loadSources([
      { path: 'app.md', text: '---\nauthor: Example\ninclude: [more.yaml]\n---\n# Title\n' },
      { path: 'more.yaml', text: 'purpose: { name: Rooms }' },
    ]);
    expect(model.purpose.name).toBe('Rooms');
  });

  testFaults(
    (text) => text,
    [
      ['described-only', '«## 5. Rules»\n\nNobody books twice.'],
      ['outside-points', '## 3. A\n## Notes\n«```yaml»\na: 1\n```'],
      ['unclosed-block', '## 3. A\n«```yaml»\nRoom: {}\n## 4. B'],
      ['duplicate-name', `## 3. A\n${ROOM}\n${block('«Room»: { fields: {} }')}`],
      ['unknown-key', `## 3. A\n${block('«entities»:\n  Room: { fields: {} }')}`, 'Remove'],
      ['yaml-syntax', `## 3. A\n${block('Room:\n«\t»fields: {}')}\n## 5. B\n${block('Room: {}')}`],
      [
        'needs-quotes unknown-field',
        `## 3. A\n${ROOM}\n## 5. B\n${block(
          'Room:\n  a:\n    check: «!true»\n  b:\n    check: >\n      true &&\n      record.«nme» != null',
        )}`,
      ],
    ],
    'app.md',
  );
});
