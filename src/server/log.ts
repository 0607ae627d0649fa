import pino, { type DestinationStream } from 'pino';
import { timeText } from '../core/values/time.ts';

// One JSON object a line, on standard error. Callers pass no secret and no record's values.

const GATHER_MS = 100;

const loggerOn = (stream: DestinationStream) =>
  pino(
    {
      base: null,
      timestamp: () => `,"time":"${timeText(Date.now())}"`,
      formatters: { level: (level) => ({ level }) },
    },
    stream,
  );

/** Lines are written a moment later with their neighbours, since a write for each request would slow them all. */
const buffered = pino.destination({ dest: 2, sync: true, minLength: 8192 });
const [routine, urgent] = [loggerOn(buffered), loggerOn(process.stderr)];

let flushing: NodeJS.Timeout | undefined;

function flush(): void {
  if (!flushing) return;
  clearTimeout(flushing);
  flushing = undefined;
  buffered.flush();
}

process.on('exit', flush);

export function logInfo(message: string, details: object = {}): void {
  routine.info({ message, ...details });
  flushing ??= setTimeout(flush, GATHER_MS).unref();
}

export function logError(message: string, error: unknown, details: object = {}): void {
  const cause = error instanceof Error ? (error.stack ?? error.message) : String(error);
  flush();
  urgent.error({ message, ...details, error: cause });
}
