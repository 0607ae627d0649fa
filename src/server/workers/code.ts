import { setTimeout } from 'node:timers/promises';
import type { JsonValue, RecordView } from '../../core/api/records.ts';
import { Refusal } from '../../core/errors.ts';
import type { Attempt, CodePayload, Question } from '../../engine/calls/delivery.ts';
import { type Client, clientFor } from '../../engine/client.ts';
import { loadFunction } from '../modules.ts';
import type { Site } from '../site.ts';
import { redact } from './redact.ts';

/** What a `code` call's module exports. `call.id` is the same on every attempt. On a schedule, `record` is null. */
export type CallFunction<Subject = RecordView> = (
  record: Subject,
  client: Client,
  call: { id: string; event: string; input?: Record<string, JsonValue> },
) => unknown;

const PATIENCE_MS = 60_000;

/** What the function returns is `response.body`. A refusal that it lets out is final; other errors are retried. */
export async function runCode(site: Site, delivery: Question, stop: AbortSignal): Promise<Attempt> {
  const payload: CodePayload = JSON.parse(delivery.payload);
  const finished = new AbortController();
  const tooLate = async () => {
    await setTimeout(PATIENCE_MS, undefined, { signal: AbortSignal.any([stop, finished.signal]) });
    throw new Error(`no result within ${PATIENCE_MS / 1000} seconds`);
  };
  try {
    const call = {
      id: delivery.id,
      event: delivery.entity ? `${delivery.entity}.${delivery.event}` : 'schedule',
      ...(payload.input && { input: payload.input }),
    };
    const client = clientFor(site.app, () => 'system');
    const result = await Promise.race([
      loadFunction<CallFunction<RecordView | null>>(site, payload.module, payload.export).then(
        (run) => run(payload.record, client, call),
      ),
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
