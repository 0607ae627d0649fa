import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import { usePathname, useSearch } from 'wouter/use-browser-location';
import type { RecordView } from '../../core/api/records.ts';
import { useApplication } from '../model/application.ts';

// A table remembers how it was left, so that the way back from a record leads to the same rows and ticks.

interface Place {
  /** Who was looking at which address. */
  key: string;
  ticked: RecordView[];
  /** How far the rows were scrolled, and on a phone the window. */
  scroll: { top: number; left: number; window: number };
  /** The id of the row that had the focus. */
  row?: string;
}

let last: Place | undefined;

const scroller = () => document.querySelector('.table-scroll');

/** Gives the ticks to start with, and a function that keeps the present ones. */
export function useLastPlace(isLoaded: boolean) {
  const { me, organisations } = useApplication();
  const [path, search] = [usePathname(), useSearch()];
  const key = `${me?.id} ${organisations?.current?.id} ${path}${search}`;
  const [ownPath] = useState(path);
  const [earlier] = useState(() => (last?.key === key ? last : undefined));
  const present = useRef({ key, ticked: [] as RecordView[] });

  const leave = useEffectEvent(() => {
    const { scrollTop: top = 0, scrollLeft: left = 0 } = scroller() ?? {};
    const row = document.activeElement?.closest<HTMLElement>('tr[data-record]')?.dataset.record;
    last = { ...present.current, scroll: { top, left, window: window.scrollY }, row };
  });
  useLayoutEffect(() => () => leave(), []);

  useEffect(() => {
    if (!earlier || !isLoaded) return;
    // After the shell has taken the new page to its top.
    const frame = requestAnimationFrame(() => {
      const link = document.querySelector<HTMLElement>(
        `tr[data-record="${earlier.row}"] .row-link`,
      );
      link?.focus({ preventScroll: true });
      scroller()?.scrollTo(earlier.scroll.left, earlier.scroll.top);
      window.scrollTo(0, earlier.scroll.window);
    });
    return () => cancelAnimationFrame(frame);
  }, [earlier, isLoaded]);

  return {
    ticked: earlier?.ticked,
    keep(ticked: RecordView[]) {
      // On its way out, the table may be drawn once more under the next address.
      if (path === ownPath) present.current = { key, ticked };
    },
  };
}
