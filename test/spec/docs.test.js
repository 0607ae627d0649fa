import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('every diagnostic code is documented', () => {
  const source = ['src/spec', 'src/core/expression']
    .flatMap((root) => readdirSync(root, { recursive: true }).map((path) => `${root}/${path}`))
    .filter((path) => path.endsWith('.ts'))
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
  const codes = new Set(source.match(/(?<=')[a-z]+(-[a-z0-9]+)+(?=')/g));
  const page = readFileSync('docs/diagnostics.md', 'utf8');
  expect(codes.size).toBeGreaterThan(40);
  expect([...codes].filter((code) => !page.includes(`\`${code}\``))).toEqual([]);
});
