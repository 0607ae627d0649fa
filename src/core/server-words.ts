import { messagesFor } from './messages/catalogue.ts';

export const serverWords = (locale: string) => messagesFor(locale).mail;
