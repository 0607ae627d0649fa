import { parentPort, workerData } from 'node:worker_threads';
import { EVALUATION_STEPS, tooMuchWork } from '../../core/budget.ts';
import { messageOf, Refusal } from '../../core/errors.ts';
import { inEveryLanguage } from '../../core/messages/catalogue.ts';
import { callerLeft, LONGEST_QUERY_MS, tookTooLong } from '../database.ts';
import { connect } from './connection.ts';
import type { ReadResult, ThreadRequest } from './reader.ts';

const connection = connect(workerData, ['query_only = ON']);

function read({ cancelled, ...request }: ThreadRequest): ReadResult {
  const start = performance.now();
  try {
    const { rows, isCut } = connection.watched(request, (steps) => {
      if (steps > EVALUATION_STEPS) throw tooMuchWork();
      if (Atomics.load(cancelled, 0)) throw callerLeft();
      if (performance.now() - start > LONGEST_QUERY_MS) throw tookTooLong();
    });
    return { rows, isCut, milliseconds: performance.now() - start };
  } catch (error) {
    return {
      failure: {
        message: (error as Error).message,
        refusal:
          error instanceof Refusal
            ? { code: error.code, wordings: inEveryLanguage(messageOf(error)) }
            : undefined,
      },
    };
  }
}

parentPort?.on('message', (request: ThreadRequest) => parentPort?.postMessage(read(request)));
