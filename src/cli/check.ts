import type { Point } from '../core/model/model.ts';
import { POINTS } from '../core/model/names.ts';
import { loadSpecification } from '../spec/load.ts';
import { defineCommand } from './command.ts';
import { countInWords, fromWorkingDirectory, printDiagnostics } from './diagnostics.ts';

export const command = defineCommand({
  operands: ['SPEC'],
  options: { json: { help: 'Print the points and the diagnostics as one JSON document' } },
  run([path], { json }) {
    const result = loadSpecification(path);
    if (json) {
      const points = result.points.map(({ number, specified }) => ({ number, specified }));
      console.log(JSON.stringify({ points, diagnostics: fromWorkingDirectory(result) }, null, 2));
    } else {
      printDiagnostics(result, process.stdout);
      if (result.model) console.log(pointsInWords(result.points));
      console.log(`Found ${countInWords(result.diagnostics)}.`);
    }
    return result.model ? 0 : 1;
  },
});

function pointsInWords(points: Point[]): string {
  const open = POINTS.filter((_point, index) => !points[index]?.specified);
  if (open.length === 0) return 'All 9 points are specified.';
  const names = open.map(({ number, key }) => `${number} ${key}`).join(', ');
  return `${open.length} of 9 points ${open.length === 1 ? 'is' : 'are'} unspecified: ${names}.`;
}
