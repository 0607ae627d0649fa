import { type CSSProperties, createElement, type ReactNode, useId } from 'react';
import { type Diagram, SMALLEST_SCALE } from '../../core/diagrams/diagram.ts';
import { type Shape, shapesOf } from '../../core/diagrams/drawing.ts';

function mounted({ tag, attributes, children = [] }: Shape, key: number): ReactNode {
  const { class: className, ...rest } = attributes;
  const content = typeof children === 'string' ? children : children.map(mounted);
  return createElement(tag, { key, className, ...rest }, content);
}

export function DiagramView({ diagram, current }: { diagram: Diagram; current?: string }) {
  const { title, description, width, height } = diagram;
  const id = useId();
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <figure className="scrolls diagram-frame" tabIndex={0} aria-label={title}>
      <svg
        className="diagram"
        role="img"
        aria-label={title}
        aria-describedby={id}
        viewBox={`0 0 ${width} ${height}`}
        width={width}
        style={{ '--narrowest': `${width * SMALLEST_SCALE}px` } as CSSProperties}
      >
        <desc id={id}>{description.join(' ')}</desc>
        {shapesOf(diagram, current).map(mounted)}
      </svg>
    </figure>
  );
}
