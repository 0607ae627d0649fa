import { timeText } from '../core/values/time.ts';

// One JSON object a line, on standard error. Callers pass no secret and no record's values.

const GATHER_MS = 100;

let gathered = '';

function flush(): void {
  if (gathered) process.stderr.write(gathered);
  gathered = '';
}

process.on('exit', flush);

const line = (level: string, message: string, details: object) =>
  `${JSON.stringify({ level, time: timeText(Date.now()), message, ...details })}\n`;

/** Written a moment later with its neighbours, since a write for each request would slow them all. */
export function logInfo(message: string, details: object = {}): void {
  if (!gathered) setTimeout(flush, GATHER_MS).unref();
  gathered += line('info', message, details);
}

export function logError(message: string, error: unknown, details: object = {}): void {
  const cause = error instanceof Error ? (error.stack ?? error.message) : String(error);
  gathered += line('error', message, { ...details, error: cause });
  flush();
}
