import { expect, onTestFinished, test, vi } from 'vitest';
import { throttle } from '../../src/web/api/throttle.ts';

test('the first event refreshes at once, a flood is thinned out, and the last is not missed', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const runs = [];
  const refresh = throttle(async () => runs.push(Date.now()));
  const start = Date.now();
  let last;
  for (let event = 0; event < 600; event++) {
    last = Date.now();
    refresh();
    await vi.advanceTimersByTimeAsync(100);
  }
  await vi.runAllTimersAsync();
  expect(runs[0]).toBe(start);
  expect(runs.length).toBeLessThan(30);
  expect(runs.at(-1)).toBeGreaterThanOrEqual(last);
});
