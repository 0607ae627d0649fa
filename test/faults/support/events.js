import { once } from 'node:events';
import { get } from 'node:http';
import { createInterface } from 'node:readline';
import { expect, onTestFinished } from 'vitest';

/** Opens a live stream, and gives the list to which its events are added. */
export async function liveEvents({ url, token }) {
  const request = get(`${url}/api/events`, {
    headers: token ? { authorization: `Bearer ${token}` } : {},
  });
  const [response] = await once(request, 'response');
  onTestFinished(() => request.destroy());
  expect(response.statusCode).toBe(200);
  const events = [];
  createInterface(response)
    .on('line', (line) => line.startsWith('data: ') && events.push(JSON.parse(line.slice(6))))
    .on('error', () => undefined);
  return events;
}
