// Run with `npx tsx scripts/generate-schema.js` after changing anything in src/spec/keys.
import { writeFileSync } from 'node:fs';
import { specificationSchema } from '../src/spec/keys/specification.ts';

const schema = JSON.stringify(specificationSchema(), null, 2);
writeFileSync(new URL('../schema.json', import.meta.url), `${schema}\n`);
