import { RESERVED_FIELDS } from '../../core/model/built-in-fields.ts';
import { fold } from '../../core/values/text.ts';

const LONGEST = 30;
const UNUSABLE = ['true', 'false', 'null', 'in', ...Object.getOwnPropertyNames(Object.prototype)];

export const capitalised = (word: string) => word.charAt(0).toUpperCase() + word.slice(1);

/** Empty if the text has no Latin letter to start with. */
function camelCase(text: string): string {
  const words = fold(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')).match(/[a-z0-9]+/g) ?? [];
  const name = words.map(capitalised).join('').slice(0, LONGEST);
  return /^\d/.test(name) ? '' : name.charAt(0).toLowerCase() + name.slice(1);
}

/** Gives out names that differ from each other, and from those that are taken, by more than case. */
function namer(taken: string[]): (...candidates: string[]) => string {
  const used = new Set(taken.map((name) => name.toLowerCase()));
  return (...candidates) => {
    const isFree = (name: string) => name !== '' && !used.has(name.toLowerCase());
    let name = candidates.find(isFree);
    for (let count = 2; !name; count++) name = [`${candidates.at(-1)}${count}`].find(isFree);
    used.add(name.toLowerCase());
    return name;
  };
}

export function fieldNamer(entity: string): (header: string) => string {
  const name = namer([...RESERVED_FIELDS, ...UNUSABLE]);
  return (header) => {
    const plain = camelCase(header);
    const isReserved = [...RESERVED_FIELDS, ...UNUSABLE].some(
      (it) => it.toLowerCase() === plain.toLowerCase(),
    );
    return name(plain && !isReserved ? plain : camelCase(`${plain ? entity : 'field'} ${header}`));
  };
}

export function singular(word: string): string {
  return word
    .replace(/(?<=[^aeiou])ies$/i, 'y')
    .replace(/(?<=ss|x|ch|sh)es$/i, '')
    .replace(/(?<=\w[^sui])s$/i, '');
}

export function entityNamer(): (title: string) => string {
  const name = namer(['User']);
  return (title) => {
    const plain = capitalised(camelCase(singular(title))) || 'Item';
    return name(plain, plain === 'User' ? 'Person' : plain);
  };
}
