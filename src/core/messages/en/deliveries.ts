/** Why a call, a mail or a timer failed, as administrators are told. */
export const deliveries = {
  timerLoop: 'Timers keep making one another due at once.',
  timerCondition: 'Its `when` does not hold.',
  seeLog: 'See the log.',
  answered: (status: number) => `The receiver answered ${status}.`,
  replyTooLarge: 'The reply was over 1 MB, and was not read.',
  climbingPath: 'A value made the path of the URL climb with dots.',
  lateReply: 'The reply came after the record had moved on.',
  callRemoved: 'The specification no longer has this call.',
  erased: 'What this held was erased.',
  movedOn: 'The record moved on before this was delivered.',
  inactive: 'Skipped: the person is not active.',
  cannotRead: 'Skipped: the person cannot read the record.',
  notAnAddress: 'Skipped: the recipient is not an email address.',
  noMail: 'Skipped: the address has no inbox here, and this server sends no mail.',
  functionRefused: (code: string) => `The function was refused: ${code}.`,
  functionFailed: (cause: string) => `The function failed: ${cause}`,
  notSet: (names: string) => `Not set in the environment: ${names}.`,
  badUrl: 'The URL is not a valid http or https address.',
  noAnswer: (milliseconds: number) => `No answer within ${milliseconds} ms.`,
  unreachable: (cause: string) => `The receiver could not be reached (${cause}).`,
  nobodyHasAddress: 'Skipped: nobody active has the address.',
  lostAccess: 'Skipped: the person can no longer read what it shows.',
  leftOut: (count: number, all: number) =>
    `Left out ${count} of ${all} notifications: the person can no longer read what they show.`,
  mailRefused: (cause: string) => `The mail server did not take it (${cause}).`,
  advice: {
    failed:
      'The record has moved on, so this is not sent again. If it is still needed, tell the other side by hand.',
    cancelled:
      'Nothing was sent. If it is still needed, take the step again, or tell the other side by hand.',
    unapplied:
      'The other side has acted, but the record does not show it. Check with them, and settle the record by hand.',
    skipped:
      'No text was written, so there is none to send. Mend the cause for next time, and tell them yourself.',
  },
  askFailed: (call: string) => `“${call}” did not succeed. Please try again later.`,
  cannotAskHere: 'This step makes a call first, which cannot be done from here.',
  askWaitsForAuthor:
    '`dev` sends no requests. Answer this one under “Calls and emails”, then take the step again.',
  refusedAfterAsking: (code: string) =>
    `The call succeeded, but the step was then refused: ${code}.`,
  badAddressToOpen: 'This step leads to an address that is not http or https.',
  attachmentFailed: (cause: string) => `An attachment could not be made: ${cause}`,
  attachmentsLeftOut: (count: number) => `Attachments left out, as gone or too large: ${count}.`,
  noKey: (source: string) =>
    `The request has nothing for \`${source}\`, which tells it from a repeat.`,
  wrongSignature: 'The signature is missing or wrong.',
  outdatedSignature: 'The signature is more than five minutes old, or the clocks differ.',
  noSuchArrival: 'There is no such arrival.',
  arrivalSettled: 'This request is not refused any more, or can no longer be retried.',
  devSendsNothing: '`dev` sends no requests.',
  notFound: 'There is no such delivery.',
  notRetryable: 'This delivery is finished or under way, or its record has moved on.',
  noSuchTimer: 'There is no such refused timer.',
  notPending: 'This call is not pending.',
};
