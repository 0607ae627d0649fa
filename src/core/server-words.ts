/** The part of the message catalogue that the server writes: mail and mentions. */
export const SERVER_WORDS = {
  en: {
    mentioned: (person: string, title: string) => `${person} mentioned you in ${title}`,
    someone: 'Someone',
    digest: (count: number, application: string) => `${count} notifications from ${application}`,
  },
  de: {
    mentioned: (person: string, title: string) => `${person} hat Sie in ${title} erwähnt`,
    someone: 'Jemand',
    digest: (count: number, application: string) =>
      `${count} Benachrichtigungen von ${application}`,
  },
};

export function serverWords(locale: string) {
  return /^de\b/i.test(locale) ? SERVER_WORDS.de : SERVER_WORDS.en;
}
