import type { FunctionName } from '../../expression/functions.ts';

/** "the expense claim", but "the VAT return". */
export const inSentence = (label: string) =>
  label.replace(/^\p{Lu}(?![\p{Lu}\d]|$)/u, (first) => first.toLowerCase());

/** `{0}` stands for the first argument. Operators and conversions need no words. */
const functions = {
  remainder: 'the remainder of {0} ÷ {1}',
  round: '{0} rounded to {1} places',
  concat: '{0} followed by {1}',
  length: 'the length of {0}',
  lower: '{0} in lower case',
  upper: '{0} in upper case',
  trim: '{0} without outer spaces',
  replace: '{0} with every {1} replaced by {2}',
  substring: 'the characters of {0} after the first {1} and up to number {2}',
  substringFrom: 'the characters of {0} after the first {1}',
  split: 'the parts of {0} between {1}',
  pad: '{0} filled up to {1} characters with {2} on the left',
  slug: '{0} as a name for a web address',
  abs: '{0} without its sign',
  floor: '{0} rounded down',
  ceil: '{0} rounded up',
  makeTime: '{0} at {1}',
  steps: 'the times from {0} until before {1}, every {2}',
  timeDifference: 'the time from {1} to {0}',
  dateDifference: 'the time from {1} to {0}',
  dateOf: 'the date of {0}',
  startOfDay: 'the start of {0}',
  makeDate: 'day {2} of month {1} in {0}',
  year: 'the year of {0}',
  month: 'the month of {0}',
  weekday: 'the weekday (Monday is 1) of {0}',
  dates: 'the days from {0} to {1}',
  daysBetween: 'the number of days from {0} to {1}',
  businessDaysBetween: 'the number of working days after {0} up to {1}',
  businessTimeBetween: 'the working time from {0} to {1}',
  addBusinessTime: '{1} of working time after {0}',
} satisfies Partial<Record<FunctionName, string>>;

const NO_NOUN = /^(of|from|in|for|to) | (by|on|at|to|for|from|in|since|over)$|^\w+([^e]ed|ining)$/i;

/** A condition, and its negation. */
type Pair = [string, string];

export const handbookExpressions = {
  functions,
  tests: {
    '==': ['{0} is {1}', '{0} is not {1}'],
    '<': ['{0} is less than {1}', '{0} is not less than {1}'],
    '<=': ['{0} is at most {1}', 'it is not so that {0} is at most {1}'],
    '>': ['{0} is more than {1}', '{0} is not more than {1}'],
    '>=': ['{0} is at least {1}', 'it is not so that {0} is at least {1}'],
    'time<': ['{0} is before {1}', '{0} is not before {1}'],
    'time<=': ['{0} is no later than {1}', 'it is not so that {0} is no later than {1}'],
    'time>': ['{0} is after {1}', '{0} is not after {1}'],
    'time>=': ['{0} is no earlier than {1}', 'it is not so that {0} is no earlier than {1}'],
    same: ['{0} is the same as {1}', '{0} differs from {1}'],
    empty: ['{0} is empty', '{0} is filled in'],
    noUser: ['nobody is signed in', 'somebody is signed in'],
    isNew: ['the record is new', 'the record is not new'],
    marked: ['{0} is marked “{1}”', '{0} is not marked “{1}”'],
    youMarked: ['you are marked “{1}”', 'you are not marked “{1}”'],
    flag: ['“{0}” is set', '“{0}” is not set'],
    holds: ['{0} is true', '{0} is not true'],
    oneOf: ['{0} is {1}', '{0} is none of {1}'],
    among: ['{0} is among {1}', '{0} is not among {1}'],
    youAmong: ['you are among {1}', 'you are not among {1}'],
    contains: ['{0} contains {1}', '{0} does not contain {1}'],
    startsWith: ['{0} starts with {1}', '{0} does not start with {1}'],
    endsWith: ['{0} ends with {1}', '{0} does not end with {1}'],
    matches: ['{0} matches the pattern {1}', '{0} does not match the pattern {1}'],
    exists: ['among {0} there is one where {1}', 'among {0} there is none where {1}'],
    existsAtAll: ['there is at least one {0} where {1}', 'there is no {0} where {1}'],
    hasRole: ['{1} has the role {0}', '{1} does not have the role {0}'],
    youHaveRole: ['you have the role {0}', 'you do not have the role {0}'],
    all: ['for each of {0}, {1}', 'not for each of {0} is it so that {1}'],
    can: ['you may do “{1}” on {0}', 'you may not do “{1}” on {0}'],
    whole: ['{0}', 'it is not so that {0}'],
  } satisfies Record<string, Pair>,
  lists: {
    filter: '{0} where {1}',
    find: 'the first of {0} where {1}',
    over: '{0}, over {1}',
    dayOf: '{0} of {1}',
    map: '{1}, for each of {0}',
    rows: 'one row for each of {0}, holding {1}',
    sortBy: '{0}, ordered by {1}',

    first: 'the first of {0}',
    sum: 'the sum of {0}',
    min: 'the least of {0}',
    max: 'the greatest of {0}',
    join: '{0}, joined by {1}',
    distinct: '{0}, without repeats',
    flatten: '{0}, as one list',
    closure: '{0} and all that {1} leads to from there, step by step',
    append: '{0} together with {1}',
    coalesce: '{0} or, if that is empty, {1}',
    conditional: '{1} if {0}, otherwise {2}',
    link: 'a link to {0}',
  },
  variables: {
    now: 'now',
    today: 'today',
    before: 'the record as it was',
    input: 'what is entered',
    line: 'the row',
    item: 'that item',
    target: 'the one picked',
    response: 'the reply',
    linked: 'the record of the link',
    request: 'the request',
  },
  you: 'you',
  actor: 'the person acting',
  it: 'it',
  and: ', and ',
  or: ', or ',
  yes: 'yes',
  no: 'no',
  nothing: 'nothing',
  hiddenCondition: 'a condition on data that you cannot see holds',
  hiddenValue: 'a value that you cannot see',
  quote: (text: string) => `“${text}”`,
  record: (entity: string, isAmongOthers: boolean) =>
    `${isAmongOthers ? 'this' : 'the'} ${inSentence(entity)}`,
  noun: inSentence,
  count: (list: string) => `the number of ${list.replace(/^the /, '')}`,
  every: (plural: string) => `the ${inSentence(plural)}`,
  entry: (number: number) => `entry ${number}`,
  field: (label: string) => (label.startsWith('“') ? label : `the ${inSentence(label)}`),
  /** For a label such as "Approved by", which is no noun. */
  asNoun: (label: string) => (NO_NOUN.test(label) ? `“${label}”` : label),
  previous: (label: string) => `the previous ${inSentence(label)}`,
  entered: (label: string) => `the ${inSentence(label)} entered`,
  yours: (label: string) => `your ${inSentence(label)}`,
  its: (label: string) => `its ${inSentence(label)}`,
  of: (owner: string, label: string) =>
    /[,(]| where /.test(owner)
      ? `the ${inSentence(label)} of (${owner})`
      : `${owner}’s ${inSentence(label)}`,
  constant: (value: string, label: string) => `${value} (${inSentence(label)})`,
  shift: (time: string, amount: string, unit: 'days' | 'months' | 'workdays', back: boolean) => {
    const noun = { days: 'day', months: 'month', workdays: 'working day' }[unit];
    return `${amount} ${noun}${amount === '1' ? '' : 's'} ${back ? 'before' : 'after'} ${time}`;
  },
};
