import { expect, onTestFinished, test, vi } from 'vitest';
import { BoundedCache } from '../../src/core/memo.ts';
import { LONGEST_QUERY_MS } from '../../src/store/database.ts';
import { FairShare } from '../../src/store/fair-share.ts';

/** `ask` starts work that runs until its `finish` is called. */
function shareOf(places) {
  const share = new FairShare(places);
  return function ask(key) {
    const job = { state: 'waiting', isGone: false };
    const work = () => new Promise((finish) => Object.assign(job, { state: 'running', finish }));
    job.ended = share.run({ key, hasLeft: () => job.isGone }, work).catch((refusal) => refusal);
    return job;
  };
}

test('one caller gets half of the places, and whoever has left gets none', async () => {
  const ask = shareOf(4);
  const jobs = ['ann', 'ann', 'ann', 'ann', 'bob'].map(ask);
  const states = () => jobs.map(({ state }) => state);
  expect(states()).toEqual(['running', 'running', 'waiting', 'waiting', 'running']);
  jobs[2].isGone = true;
  for (const index of [0, 4]) jobs[index].finish();
  expect(await jobs[2].ended).toMatchObject({ message: 'The caller hung up.' });
  await vi.waitFor(() => expect(states().slice(2, 4)).toEqual(['waiting', 'running']));
});

test('a wait that is too long is blamed on whoever holds the places', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [, , own, other] = ['ann', 'bob', 'ann', 'cem'].map(shareOf(2));
  vi.advanceTimersByTime(LONGEST_QUERY_MS);
  expect([await own.ended, await other.ended]).toMatchObject([
    { code: 'RATE_LIMITED', message: expect.stringContaining('Your other requests') },
    { code: 'UNAVAILABLE', message: expect.stringContaining("other people's requests") },
  ]);
});

test('a cache forgets its oldest entries by size, and keeps none that is larger than itself', () => {
  const cache = new BoundedCache(10, (key) => key.length);
  const keys = ['aaaa', 'bbbb', 'cc', 'ddddd', 'e'.repeat(11)];
  for (const key of keys) expect(cache.get(key, () => key)).toBe(key);
  expect(keys.filter((key) => cache.has(key))).toEqual(['cc', 'ddddd']);
});
