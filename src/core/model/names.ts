export const ACTIONS = [
  'read',
  'create',
  'update',
  'delete',
  'comment',
  'import',
  'export',
  'adopt',
] as const;

export type Action = (typeof ACTIONS)[number];

export const COLORS = [
  'gray',
  'red',
  'orange',
  'yellow',
  'green',
  'teal',
  'blue',
  'purple',
  'pink',
] as const;

export type Color = (typeof COLORS)[number];

export const POINTS = [
  { number: 1, key: 'purpose', title: 'What the product does and for whom' },
  { number: 2, key: 'screens', title: 'Screens and routes' },
  { number: 3, key: 'entities', title: 'Entities and their fields' },
  { number: 4, key: 'lifecycles', title: 'States and transitions' },
  { number: 5, key: 'rules', title: 'Validation rules' },
  { number: 6, key: 'roles', title: 'Roles and permissions' },
  { number: 7, key: 'calls', title: 'The calls it makes' },
  { number: 8, key: 'errors', title: 'The error catalogue' },
  { number: 9, key: 'constants', title: 'Business constants and limits' },
] as const;

/** `financeReview` reads "Finance review", `orderID` "Order ID" and `MEAL_CAP` "Meal cap". */
export function nameInWords(name: string): string {
  const words = /^[A-Z0-9_]+$/.test(name)
    ? name.toLowerCase().split('_')
    : (name.match(/[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+|[A-Z]|\d+/g) ?? [name]).map((word) =>
        /^[A-Z]{2,}$/.test(word) ? word : word.toLowerCase(),
      );
  const text = words.join(' ');
  return text.charAt(0).toUpperCase() + text.slice(1);
}
