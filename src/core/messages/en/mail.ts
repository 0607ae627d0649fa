import { letter } from '../letter.ts';

/** The notifications and mails that the product itself writes. */
export const mail = {
  mentioned: (person: string, title: string) => `${person} mentioned you in ${title}`,
  someone: 'Someone',
  digest: (count: number, application: string) => `${count} notifications from ${application}`,
  open: 'Open',
  join: 'Choose a password and open it',
  tooLarge: (names: string) => `Too large to attach: ${names}`,
  invitation: (application: string, link: string) =>
    letter(
      `Your account for ${application}`,
      `You have been given an account for ${application}. Choose your password here:`,
      link,
      'The link works once, for three days.',
    ),
  reset: (application: string, link: string) =>
    letter(
      `A new password for ${application}`,
      `Choose a new password for ${application} here:`,
      link,
      'The link works once, for an hour. If you did not ask for it, ignore this mail: your password stays as it is.',
    ),
  signUp: (application: string, link: string) =>
    letter(
      `Confirm your address for ${application}`,
      `Finish creating your account for ${application} here:`,
      link,
      'The link works once, for a day. If you did not ask for it, ignore this mail: no account is made.',
    ),
  alreadySignedUp: (application: string, link: string) =>
    letter(
      `You already have an account for ${application}`,
      `This address already has an account for ${application}. If you need a new password, choose one here:`,
      link,
      'The link works once, for an hour. If you did not ask for it, ignore this mail.',
    ),
  useCompany: (application: string, company: string, link: string) =>
    letter(
      `Signing in to ${application}`,
      `You need no password for ${application}. Sign in with ${company} here:`,
      link,
    ),
};
