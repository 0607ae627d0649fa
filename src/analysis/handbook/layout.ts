import { type EdgeLabel, Graph, layout, type NodeLabel } from '@dagrejs/dagre';
import type { Arrow, Box, Diagram, Point } from '../../core/diagrams/diagram.ts';
import { LINE_HEIGHT } from '../../core/diagrams/diagram.ts';

export type Item = Pick<Box, 'name' | 'shape' | 'color'> & { label: string };

export interface Link {
  from: string;
  to: string;
  label: string;
}

const LONGEST_LINE = 24;
const MARGIN = 12;
const DOT = 12;

/** There is no font to measure with, so this errs on the wide side. */
function widthOf(lines: string[], size: number): number {
  const ems = (character: string) => {
    if (/[\u2e80-\u{1ffff}MWmw@%]/u.test(character)) return 1;
    if (/[ijlftr.,:;'!| ]/.test(character)) return 0.42;
    return /\p{Lu}/u.test(character) ? 0.78 : 0.66;
  };
  const widths = lines.map((line) => [...line].reduce((sum, each) => sum + ems(each), 0));
  return Math.ceil(Math.max(0, ...widths) * size);
}

function wrapped(text: string): string[] {
  const line = new RegExp(`\\S.{0,${LONGEST_LINE - 1}}(?= |$)|\\S{1,${LONGEST_LINE}}`, 'gu');
  return text.replace(/\s+/g, ' ').trim().match(line) ?? [];
}

function boxOf({ label, ...item }: Item, links: Link[]): Box {
  const own = links.filter(({ from, to }) => from === item.name && to === item.name);
  const [lines, notes] = [wrapped(label), own.flatMap((link) => wrapped(`↻ ${link.label}`))];
  const width = Math.max(widthOf(lines, 13), widthOf(notes, 12), 56) + 24;
  const height = (lines.length + notes.length) * LINE_HEIGHT + 20;
  const size = item.shape === 'start' ? { width: DOT, height: DOT } : { width, height };
  return { ...item, lines, notes, x: 0, y: 0, ...size };
}

/** Links between the same two items share an arrow. */
function arrowsOf(links: Link[]) {
  const arrows = new Map<string, { from: string; to: string; lines: string[] }>();
  for (const { from, to, label } of links.filter((link) => link.from !== link.to)) {
    const arrow = arrows.get(`${from} ${to}`) ?? { from, to, lines: [] };
    arrow.lines.push(...wrapped(label));
    arrows.set(`${from} ${to}`, arrow);
  }
  return [...arrows.values()];
}

const rounded = ({ x = 0, y = 0 }: Partial<Point>) => ({ x: Math.round(x), y: Math.round(y) });

/** From top to bottom, which suits a phone and a sheet of paper. */
export function laidOut(
  items: Item[],
  links: Link[],
): Omit<Diagram, 'name' | 'title' | 'description'> {
  const graph = new Graph();
  graph.setGraph({ nodesep: 24, edgesep: 16, ranksep: 44, marginx: MARGIN, marginy: MARGIN });
  // The library keeps its nodes in plain objects, where a name such as `constructor` is taken.
  const key = (name: string) => `:${name}`;
  const boxes = items.map((item) => boxOf(item, links));
  const joined = arrowsOf(links).map((arrow) => ({ ...arrow, width: widthOf(arrow.lines, 12) }));
  for (const { name, width, height } of boxes) graph.setNode(key(name), { width, height });
  for (const { from, to, lines, width } of joined)
    graph.setEdge(key(from), key(to), { width, height: lines.length * LINE_HEIGHT, labelpos: 'c' });
  layout(graph);
  const arrows = joined.map(({ from, to, lines, width }): Arrow => {
    const edge: EdgeLabel = graph.edge(key(from), key(to));
    const label = lines.length > 0 ? { ...rounded(edge), width, lines } : undefined;
    return { from, to, points: (edge.points ?? []).map(rounded), label };
  });
  // The library's own size leaves out the bends of arrows.
  const { width = 0, height = 0 } = graph.graph();
  const bends = arrows.flatMap(({ points }) => points.map(({ x }) => x + MARGIN));
  return {
    width: Math.ceil(bends.reduce((widest, x) => Math.max(widest, x), width)),
    height: Math.ceil(height),
    boxes: boxes.map((box) => ({ ...box, ...rounded(graph.node(key(box.name)) as NodeLabel) })),
    arrows,
  };
}
