import { type Diagram, SMALLEST_SCALE } from '../../../core/diagrams/diagram.ts';
import { type Shape, shapesOf } from '../../../core/diagrams/drawing.ts';
import { element, type Markup } from './markup.ts';
import { DIAGRAM_STYLE } from './styles.ts';

function written({ tag, attributes, children = [] }: Shape): Markup {
  const content = typeof children === 'string' ? [children] : children.map(written);
  return element(tag, attributes, ...content);
}

function svg(diagram: Diagram, attributes: Record<string, string | number>, ...first: Markup[]) {
  const { title, description, width, height } = diagram;
  return element(
    'svg',
    { class: 'diagram', role: 'img', viewBox: `0 0 ${width} ${height}`, width, ...attributes },
    element('title', {}, title),
    element('desc', {}, description.join(' ')),
    ...first,
    ...shapesOf(diagram).map(written),
  );
}

export function inlineSvg(diagram: Diagram): Markup {
  return svg(diagram, { style: `min-width:${diagram.width * SMALLEST_SCALE}px` });
}

/** It brings its own background, since the page around it may be of the other scheme. */
export function svgFile(diagram: Diagram): string {
  const { width, height } = diagram;
  return svg(
    diagram,
    { xmlns: 'http://www.w3.org/2000/svg', height },
    element('style', {}, DIAGRAM_STYLE),
    element('rect', { class: 'backing', width, height, rx: 8 }),
  ).markup;
}
