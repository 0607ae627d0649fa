import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import type { RecordView } from '../../core/api/records.ts';
import { Refusal } from '../../core/errors.ts';
import type { Attempt, CodePayload } from '../../engine/calls/delivery.ts';
import { type Client, clientFor } from '../../engine/client.ts';
import type { DeliveryRow } from '../../store/tables/outbox.ts';
import type { Site } from '../site.ts';
import { redact } from './redact.ts';

/** What a `code` call's module exports. `call.id` is the same on every attempt. */
export type CallFunction = (
  record: RecordView,
  client: Client,
  call: { id: string; event: string },
) => unknown;

const PATIENCE_MS = 60_000;

async function load(site: Site, { module, export: name }: CodePayload): Promise<CallFunction> {
  const path = join(site.folder, module);
  // Under `dev`, a new address makes Node read a module again after a save.
  const version = site.dev ? `?${(await stat(path)).mtimeMs}` : '';
  const found: unknown = (await import(pathToFileURL(path).href + version))[name];
  if (typeof found !== 'function') throw new Error(`${module} exports no function ${name}`);
  return found as CallFunction;
}

/** What the function returns is `response.body`. A refusal that it lets out is final; other errors are retried. */
export async function runCode(
  site: Site,
  delivery: DeliveryRow,
  stop: AbortSignal,
): Promise<Attempt> {
  const payload: CodePayload = JSON.parse(delivery.payload);
  const finished = new AbortController();
  const tooLate = async () => {
    await setTimeout(PATIENCE_MS, undefined, { signal: AbortSignal.any([stop, finished.signal]) });
    throw new Error(`no result within ${PATIENCE_MS / 1000} seconds`);
  };
  try {
    const call = { id: delivery.id, event: `${delivery.entity}.${delivery.event}` };
    const client = clientFor(site.app, () => 'system');
    const result = await Promise.race([
      load(site, payload).then((run) => run(payload.record, client, call)),
      tooLate(),
    ]);
    return { result: 'success', status: 200, body: JSON.stringify(result) };
  } catch (error) {
    if (error instanceof Refusal && !['UNAVAILABLE', 'STALE'].includes(error.code)) {
      return {
        result: 'failure',
        status: error.status,
        reason: (m) => m.deliveries.functionRefused(error.code),
      };
    }
    const message = redact(
      error instanceof Error ? error.message : String(error),
      Object.values(site.env),
    );
    return {
      result: 'retry',
      reason: (m) => m.deliveries.functionFailed(message.replaceAll('\0', '').slice(0, 300)),
    };
  } finally {
    finished.abort();
  }
}
