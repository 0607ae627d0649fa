import fc from 'fast-check';
import { expect, test } from 'vitest';
import { laidOut } from '../../src/analysis/handbook/layout.ts';
import { LINE_HEIGHT } from '../../src/core/diagrams/diagram.ts';
import { shapesOf } from '../../src/core/diagrams/drawing.ts';

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f', 'constructor'];
const name = fc.constantFrom(...NAMES);
const label = fc.string({ unit: 'grapheme', maxLength: 40 });

const meet = (a, b) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;

test('whatever the links and labels, all of a diagram is in view and nothing overlaps', () => {
  const links = fc.array(fc.record({ from: name, to: name, label }), {
    maxLength: 16,
    size: 'max',
  });
  const property = fc.property(label, links, (text, given) => {
    const items = NAMES.map((each) => ({ name: each, label: text, shape: 'plain' }));
    const diagram = laidOut(items, given);
    const { width, height, boxes, arrows } = diagram;
    const labels = arrows.flatMap(({ label }) =>
      label ? { ...label, height: label.lines.length * LINE_HEIGHT } : [],
    );
    const all = [...boxes, ...labels];
    expect(all.filter((a) => all.some((b) => a !== b && meet(a, b)))).toEqual([]);
    const points = [...all, ...arrows.flatMap(({ points }) => points)];
    expect(points.filter(({ x, y }) => !(x > 0 && x < width && y > 0 && y < height))).toEqual([]);
    expect(JSON.stringify(shapesOf(diagram))).not.toMatch(/NaN |:null/);
  });
  fc.assert(property, { seed: 6, numRuns: 100 });
});
