// The driver cannot interrupt a query. So queries call this function as they go, and it throws
// when their time is up or their caller has left.

export const DEADLINE_FUNCTION = 'nf_deadline';

/** With a number that differs from row to row, only every 64th row makes the call. */
export const deadlineCheck = (counter?: string) =>
  counter
    ? `CASE WHEN ${counter} & 63 THEN TRUE ELSE ${DEADLINE_FUNCTION}() END`
    : `${DEADLINE_FUNCTION}()`;
