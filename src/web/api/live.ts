import { useEffect, useState } from 'react';
import type { LiveEvent } from '../../core/api/application.ts';
import { cache, refreshApplication, refreshInbox } from './cache.ts';

const REFRESH_PAUSE_MS = 400;
const LONGEST_RETRY_MS = 15_000;

let refreshing = false;
let wanted = false;

/** However many events arrive, one refresh runs at a time, with a pause after it. */
async function refreshSoon(): Promise<void> {
  wanted = true;
  if (refreshing) return;
  refreshing = true;
  while (wanted) {
    wanted = false;
    // A first fetch that is under way cannot be restarted, and may have read before the change.
    const early = cache.isFetching({ predicate: ({ state }) => state.data === undefined }) > 0;
    await cache.invalidateQueries({ queryKey: ['data'] });
    if (early) await cache.invalidateQueries({ queryKey: ['data'] });
    await new Promise((resolve) => setTimeout(resolve, REFRESH_PAUSE_MS));
  }
  refreshing = false;
}

function receive({ data }: MessageEvent<string>): void {
  const event = JSON.parse(data) as LiveEvent;
  if (event.kind === 'inbox') {
    refreshInbox();
    return;
  }
  if (event.kind === 'reload') refreshApplication();
  refreshSoon();
}

/** Keeps what is on screen current, and says whether the server can be reached. */
export function useLiveUpdates(): boolean {
  const [reachable, setReachable] = useState(true);

  useEffect(() => {
    let source: EventSource | undefined;
    let retry: ReturnType<typeof setTimeout> | undefined;
    let failures = 0;

    function disconnect() {
      clearTimeout(retry);
      source?.close();
    }

    function connect() {
      disconnect();
      // Browsers allow six connections to a host, so hidden tabs must not hold one each.
      if (document.hidden) return;
      source = new EventSource('/api/events');
      source.onmessage = receive;
      source.onopen = () => {
        failures = 0;
        setReachable(true);
        // Events are not replayed, so catch up on whatever happened while not listening.
        refreshApplication();
        refreshSoon();
      };
      source.onerror = () => {
        disconnect();
        failures += 1;
        if (failures > 1) {
          setReachable(false);
          refreshApplication();
        }
        retry = setTimeout(connect, Math.min(250 * 2 ** failures, LONGEST_RETRY_MS));
      };
    }

    const listening = new AbortController();
    const { signal } = listening;
    document.addEventListener('visibilitychange', connect, { signal });
    window.addEventListener('online', connect, { signal });
    window.addEventListener('offline', () => setReachable(false), { signal });
    connect();
    return () => {
      listening.abort();
      disconnect();
    };
  }, []);

  return reachable;
}
