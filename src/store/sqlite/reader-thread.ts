import { parentPort, workerData } from 'node:worker_threads';
import { Refusal } from '../../core/errors.ts';
import { tookTooLong } from '../database.ts';
import { connect, OutOfTime } from './connection.ts';
import type { ReadRequest, ReadResult } from './reader.ts';

const connection = connect(workerData, ['query_only = ON']);

function read({ sql, parameters, deadline }: ReadRequest): ReadResult {
  const start = performance.now();
  try {
    const cells = connection.cellsWithin(deadline - Date.now(), sql, parameters);
    return { cells, milliseconds: performance.now() - start };
  } catch (thrown) {
    const error = thrown instanceof OutOfTime ? tookTooLong() : (thrown as Error);
    return {
      failure: {
        message: error.message,
        refusal: error instanceof Refusal ? error.code : undefined,
      },
    };
  }
}

parentPort?.on('message', (request: ReadRequest) => parentPort?.postMessage(read(request)));
