/** Refusals of what goes past a limit on size, work or rate. */
export const limits = {
  tooMuchWork: 'The expressions that this request needs take too much work.',
  tooManyDigits: 'An expression computes a number with too many digits.',
  dateSpan: (most: number) => `dates() spans at most ${most} days.`,
  builtList: (most: number) => `An expression builds a list of more than ${most} items.`,
  filterItems: (most: number) =>
    `This filter can go through at most ${most} items for each record. Give it fewer, or do less with each.`,
  filterDates: (most: number) =>
    `This filter can go through at most ${most} dates for each record. Give it fewer, or do less with each.`,
  builtText: 'An expression builds a text of more than 8 MB.',
  answerTooLarge: 'The answer would be too large. Ask for less at once.',
  filterTooMuchWork: 'This filter takes too much work. Use shorter lists, texts or spans of time.',
  searchWords: (most: number) => `A search has at most ${most} words.`,
  sortFields: (most: number) => `Sort by at most ${most} fields.`,
  measures: (most: number) => `Ask for at most ${most} measures.`,
  groups: (most: number) => `There are more than ${most} groups. Narrow the request.`,
  recordSize: 'A record holds at most 8 million characters, its lines included.',
  tookTooLong: (seconds: number) =>
    `The database took more than ${seconds} seconds. Narrow the request.`,
  ownShare: 'Your other requests are using your share of the database. Wait for them to finish.',
  serverBusy: "The server is busy with other people's requests. Try again shortly.",
  tooComplex: 'This request is too complex for the database.',
  valueTooLarge: 'This request needs a value that is too large for the database.',
  noRoomForStream: 'This process has no room for another live connection.',
  streams: (most: number) => `At most ${most} live connections can be open at once.`,
  unreadAnswers: 'You have not read the answers to your other requests yet.',
  uploads: 'Wait for your other uploads to finish.',
  downloads: 'Wait for your other downloads to finish.',
  numbersInBody: 'The body holds too many numbers, or numbers that are too long.',
  largeRequests:
    'Too many large requests from your address are under way. Wait for them to finish.',
  bodySize: (megabytes: number) => `A request's body has at most ${megabytes} MB.`,
  tooManyRequests: (seconds: number) => `Too many requests. Try again in ${seconds} seconds.`,
  savedViews: (most: number) => `You can keep at most ${most} views.`,
  headers: 'The address and headers are too long.',
};
