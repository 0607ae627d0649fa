import { formatNumber } from '../format/numbers.ts';

// The browser takes its part of the catalogue straight from each language's folder, and so loads none
// of the server's messages.

/** `files` is what `import.meta.glob` found, by path. English stands in for a language without a folder. */
export function inLanguage<Part>(files: Record<string, Part>, locale: string): Part {
  const inFolder = (language?: string) =>
    Object.entries(files).find(([path]) => path.split('/').at(-2) === language)?.[1];
  return (inFolder(locale.toLowerCase().split('-')[0]) ?? inFolder('en')) as Part;
}

export const formatCount = (count: number) => formatNumber(count, { scale: 0 });
