import { type Arrow, type Box, type Diagram, LINE_HEIGHT, type Point } from './diagram.ts';

/** An SVG element, for the browser to mount and for `docs` to write out. Colours are left to CSS. */
export interface Shape {
  tag: 'g' | 'rect' | 'circle' | 'path' | 'text';
  attributes: Record<string, string | number | undefined>;
  children?: Shape[] | string;
}

const HEAD = { length: 8, spread: 4 };

const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
const between = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

function texts({ x, y }: Point, lines: string[], notes: string[]): Shape[] {
  const all = [...lines, ...notes];
  return all.map((line, index) => ({
    tag: 'text',
    attributes: {
      class: index < lines.length ? 'name' : 'note',
      x,
      y: y + (index - (all.length - 1) / 2) * LINE_HEIGHT + 4.5,
    },
    children: line,
  }));
}

function frame({ x, y }: Point, width: number, height: number, name: string, rx = 8): Shape {
  const corner = { x: x - width / 2, y: y - height / 2 };
  return { tag: 'rect', attributes: { class: name, ...corner, width, height, rx } };
}

function boxShape(box: Box, isCurrent: boolean): Shape {
  const { x, y, width, height } = box;
  if (box.shape === 'start')
    return { tag: 'circle', attributes: { class: 'start', cx: x, cy: y, r: width / 2 } };
  return {
    tag: 'g',
    attributes: { class: isCurrent ? 'box current' : 'box', 'data-color': box.color ?? 'gray' },
    children: [
      ...(isCurrent ? [frame(box, width + 8, height + 8, 'halo', 12)] : []),
      frame(box, width, height, 'outline'),
      ...(box.shape === 'final' ? [frame(box, width - 6, height - 6, 'outline', 5)] : []),
      ...texts(box, box.lines, box.notes),
    ],
  };
}

function arrowShape({ points }: Arrow, isNext: boolean): Shape {
  const [first, before, tip] = [points[0], points.at(-2), points.at(-1)] as [Point, Point, Point];
  // Each corner is rounded off between the middles of its two sides.
  const bends = points.slice(1, -1).map((corner, index) => {
    const [last, next] = [points[index], points[index + 2]] as [Point, Point];
    return `L${at(between(last, corner))}Q${at(corner)} ${at(between(corner, next))}`;
  });
  const angle = Math.atan2(tip.y - before.y, tip.x - before.x);
  const back = (side: number) => ({
    x: tip.x - HEAD.length * Math.cos(angle) + side * HEAD.spread * Math.sin(angle),
    y: tip.y - HEAD.length * Math.sin(angle) - side * HEAD.spread * Math.cos(angle),
  });
  const line = `M${at(first)}${bends.join('')}L${at(back(0))}`;
  return {
    tag: 'g',
    attributes: { class: isNext ? 'arrow next' : 'arrow' },
    children: [
      { tag: 'path', attributes: { class: 'line', d: line } },
      {
        tag: 'path',
        attributes: { class: 'tip', d: `M${at(tip)}L${at(back(1))}L${at(back(-1))}Z` },
      },
    ],
  };
}

/** With `current`, that box and the arrows that leave it stand out. */
export function shapesOf({ boxes, arrows }: Diagram, current?: string): Shape[] {
  return [
    ...arrows.map((arrow) => arrowShape(arrow, arrow.from === current)),
    ...arrows.flatMap(({ label }) =>
      label
        ? [
            frame(label, label.width, label.lines.length * LINE_HEIGHT, 'backing', 4),
            ...texts(label, [], label.lines),
          ]
        : [],
    ),
    ...boxes.map((box) => boxShape(box, box.name === current)),
  ];
}
