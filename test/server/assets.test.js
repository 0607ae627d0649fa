import { expect, test } from 'vitest';
import { startApp } from '../support/app.js';

test('assets are sent for good, gzipped where that is taken, and nothing else is', async () => {
  const url = await (await startApp('examples/leave')).serve();
  const page = await (await fetch(url)).text();
  for (const [ending, type] of [
    ['js', 'javascript'],
    ['css', 'text/css'],
  ]) {
    const address = url + new RegExp(`"(/_/assets/[^"]+\\.${ending})"`).exec(page)[1];
    const [zipped, plain] = await Promise.all(
      ['gzip', 'identity'].map((coding) =>
        fetch(address, { headers: { 'accept-encoding': coding } }),
      ),
    );
    expect(Object.fromEntries(zipped.headers)).toMatchObject({
      'content-encoding': 'gzip',
      'content-type': expect.stringContaining(`${type}; charset=utf-8`),
      'cache-control': 'public, max-age=31536000, immutable',
      'x-content-type-options': 'nosniff',
    });
    expect(plain.headers.get('content-encoding')).toBeNull();
    expect(await zipped.text()).toBe(await plain.text());
  }
  for (const name of ['', 'none.js', '%00', '..%2f..%2findex.html', 'x'.repeat(300)]) {
    for (const coding of ['gzip', 'identity']) {
      const answer = await fetch(`${url}/_/assets/${name}`, {
        headers: { 'accept-encoding': coding },
      });
      expect([name, (await answer.json()).code]).toEqual([name, 'NOT_FOUND']);
    }
  }
});
