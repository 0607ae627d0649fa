export const links = {
  ended: 'This link has expired or was ended. Please ask for a new one.',
  onlyInMail: '[a private link, sent by email only]',
};
