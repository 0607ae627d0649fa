import { useLayoutEffect, useRef } from 'react';
import { Link } from 'wouter';
import { type Point, scaleOf } from './series.ts';

const MAX_LABELS = 6;

function extent(scale: (size: number) => number, size: number) {
  const [zero, end] = [scale(0), scale(size)];
  return { start: `${Math.min(zero, end)}%`, length: `${Math.abs(end - zero)}%` };
}

/** One bar for each category, lying down so that long names stay readable. */
export function BarList({ points }: { points: Point[] }) {
  const scale = scaleOf(points);
  return (
    <ul className="bar-list">
      {points.map(({ key, label, text, size, href = '' }) => {
        const { start, length } = extent(scale, size ?? 0);
        return (
          <li key={key}>
            <Link href={href}>
              <span className="truncate">{label}</span>{' '}
              <span className="bar-track">
                <span style={{ marginInlineStart: start, width: length }} />
              </span>
              <span className="numeric">{text}</span>
            </Link>
          </li>
        );
      })}
    </ul>
  );
}

/** Bars or a line along an axis. Every point is a link that says its own value. */
export function AxisChart({ points, line }: { points: Point[]; line: boolean }) {
  const frame = useRef<HTMLDivElement>(null);
  const scale = scaleOf(points);
  const sparse = points.length <= MAX_LABELS;
  const labelEvery = Math.min(Math.ceil(points.length / MAX_LABELS), 4);
  const peak = points.reduce((best, point) =>
    (point.size ?? 0) > (best.size ?? 0) ? point : best,
  );
  const path = points.flatMap(({ size }, index) =>
    size === null ? [] : `${index + 0.5},${100 - scale(size)}`,
  );

  // The latest periods matter most.
  useLayoutEffect(() => {
    frame.current?.scrollTo(frame.current.scrollWidth, 0);
  }, []);

  return (
    <div className="axis-frame" ref={frame}>
      <div className={`axis-chart ${line ? 'line' : 'bars'}`}>
        {line && (
          <svg viewBox={`0 0 ${points.length} 100`} preserveAspectRatio="none" aria-hidden="true">
            <polyline points={path.join(' ')} />
          </svg>
        )}
        <ul>
          {points.map((point, index) => {
            const { start, length } = extent(scale, point.size ?? 0);
            const top = `${scale(line ? (point.size ?? 0) : Math.max(point.size ?? 0, 0))}%`;
            return (
              <li key={point.key} aria-hidden={point.href ? undefined : true}>
                {point.href && (
                  <Link
                    href={point.href}
                    aria-label={`${point.label}: ${point.text}`}
                    title={`${point.label}: ${point.text}`}
                  >
                    <span
                      className="mark"
                      style={line ? { bottom: top } : { bottom: start, height: length }}
                    />
                    <span
                      className="mark-value"
                      data-always={sparse || point === peak}
                      style={{ bottom: top }}
                    >
                      {point.text}
                    </span>
                  </Link>
                )}
                {index % labelEvery === 0 && (
                  <span className="axis-label" aria-hidden>
                    {point.label}
                  </span>
                )}
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
}
