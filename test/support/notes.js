import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from './databases.js';

/** A specification whose notes have a title and this one field more. */
export const notes = (field = 'text: text') => `ninefold: 1
entities:
  Note:
    fields:
      title: text
      ${field}
roles:
  writer:
    grants:
      - { entity: Note, can: [read, create, update] }
`;

export const NOTES_DEMO = `people:
  una: { roles: [writer] }
setup:
  - { as: una, create: Note, values: { title: First, text: From the demo } }
`;

/** A temporary folder with `notes()` and its demo, for `dev` to run. */
export function notesFolder() {
  const folder = temporaryFolder();
  const write = (name, text) => writeFileSync(join(folder.path, name), text);
  write('app.yaml', notes());
  write('demo.yaml', NOTES_DEMO);
  return { ...folder, write };
}
