import type { input as english } from '../en/input.ts';

export const input: typeof english = {
  missing: (name) => `\`${name}\` fehlt.`,
  unknownProperty: (name) => `Die Eigenschaft \`${name}\` gibt es hier nicht.`,
  notOnce: (name) => `\`${name}\` muss genau einmal angegeben sein, als Text ohne NUL.`,
  notText: (name) => `\`${name}\` muss Text ohne NUL sein.`,
  tooLong: (name, most) => `\`${name}\` muss ein Text mit höchstens ${most} Zeichen sein.`,
  notOneOf: (name, words) => `\`${name}\` ist einer dieser Werte: ${words}.`,
  notOfPattern: (name, pattern) => `\`${name}\` muss zum Muster ${pattern} passen.`,
  notFlag: (name) => `\`${name}\` muss true oder false sein.`,
  notWhole: (name) => `\`${name}\` muss eine ganze Zahl sein.`,
  notWholeFrom: (name, least) => `\`${name}\` muss eine ganze Zahl ab ${least} sein.`,
  notList: (name) => `\`${name}\` muss eine Liste sein.`,
  notObject: (name) => `\`${name}\` muss ein Objekt sein.`,
  bodyNoObject: 'Der Inhalt der Anfrage muss ein JSON-Objekt sein.',
  badWithin: '`within` und `Ninefold-Within` enthalten die ID einer Organisation.',
  otherWithin: 'Diese Verbindung ist auf eine andere Organisation beschränkt.',
  badIfMatch: '`If-Match` enthält die Version in Anführungszeichen, etwa "3".',
};
