/** Refusals about signing in, passwords, second factors and tokens. */
export const accounts = {
  signIn: 'Sign in to do this.',
  lastAdministrator: 'This is the last administrator. Make someone else one first.',
  noSuchAddress: (address: string) => `No active person has the address ${address}.`,
  linkExpired: 'This link has expired or has already been used.',
  wrongPassword: 'That email address and password do not match.',
  passwordJustChanged: 'Your password has just been changed. Sign in again.',
  mustBeActive: 'A new account must be active.',
  sendBearer: 'Send the token as `Authorization: Bearer TOKEN`.',
  passwordLength: (least: number, most: number) => `A password has ${least} to ${most} characters.`,
  commonPassword: 'This is one of the most common passwords. Choose another.',
  notPresentPassword: 'This is not your present password.',
  wrongCode: 'This code is wrong, or has been used already.',
  hasSecondFactor: 'You have a second factor already.',
  noSecondFactor: 'You have no second factor.',
  tooManyCodes: (seconds: number) =>
    `Too many wrong codes. Use a recovery code, or try again in ${seconds} seconds.`,
  wrongSeedKey: 'The server lacks the right TOTP_KEY. Use a recovery code.',
  chooseRole: (names: string) => `Choose one of these roles: ${names}.`,
  badToken: 'This token is not valid.',
};
