/** Refusals of a parameter, a header or a property that does not fit its route's definition. */
export const input = {
  missing: (name: string) => `\`${name}\` is missing.`,
  unknownProperty: (name: string) => `There is no property \`${name}\` here.`,
  notOnce: (name: string) => `\`${name}\` must be given once, as text without NUL.`,
  notText: (name: string) => `\`${name}\` must be text without NUL.`,
  tooLong: (name: string, most: number) =>
    `\`${name}\` must be text of at most ${most} characters.`,
  notOneOf: (name: string, words: string) => `\`${name}\` is one of ${words}.`,
  notOfPattern: (name: string, pattern: string) => `\`${name}\` must match ${pattern}.`,
  notFlag: (name: string) => `\`${name}\` must be true or false.`,
  notWhole: (name: string) => `\`${name}\` must be a whole number.`,
  notWholeFrom: (name: string, least: number) =>
    `\`${name}\` must be a whole number from ${least}.`,
  notList: (name: string) => `\`${name}\` must be a list.`,
  notObject: (name: string) => `\`${name}\` must be an object.`,
  bodyNoObject: 'The body must be a JSON object.',
  badWithin: '`within` and `Ninefold-Within` hold the id of one organisation.',
  otherWithin: 'This connection is narrowed to another organisation.',
  badIfMatch: '`If-Match` holds the quoted version, such as "3".',
};
