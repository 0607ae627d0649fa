/** One JSON line on standard error. Callers pass no secret and no record's values. */
export function logError(
  message: string,
  error: unknown,
  details: Record<string, unknown> = {},
): void {
  const cause = error instanceof Error ? (error.stack ?? error.message) : String(error);
  console.error(
    JSON.stringify({
      level: 'error',
      time: new Date().toISOString(),
      message,
      ...details,
      error: cause,
    }),
  );
}
