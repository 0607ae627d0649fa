const MEMORY_MS = 30_000;
const PAUSE_PER_RECENT_RUN_MS = 250;

/**
 * Runs `work` at once, and again after any call that came meanwhile. The pause between runs grows
 * with their recent number, so a busy application does not have every tab refetching all the time.
 */
export function throttle(work: () => Promise<unknown>): () => void {
  let recent: number[] = [];
  let running = false;
  let wanted = false;

  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await work();
      const now = Date.now();
      recent = [...recent.filter((time) => time > now - MEMORY_MS), now];
      await new Promise((resolve) => setTimeout(resolve, recent.length * PAUSE_PER_RECENT_RUN_MS));
    }
    running = false;
  };
}
