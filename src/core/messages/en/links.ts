export const links = {
  ended:
    'This link is incomplete, has expired or was ended. Check that you have all of it, or ask for a new one.',
  onlyInMail: '[a private link, sent by email only]',
};
