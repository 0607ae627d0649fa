// The author's components and widgets use the page's own copy of these packages.

/** The global under which the page hands them over. */
export const SHARED_MODULES = '__ninefoldModules';

export const SHARED_PACKAGES = [
  'react',
  'react/jsx-runtime',
  'react-dom',
  'ninefold/react',
] as const;

/** All that `ninefold/react` exports. `react.ts` has the types. */
export const NINEFOLD_REACT = [
  'useList',
  'useRecord',
  'useTotals',
  'useWrites',
  'usePerson',
  'useSearchParams',
  'Table',
  'Form',
  'Value',
  'Actions',
  'Link',
  'navigate',
  'formatTime',
  'fileUrl',
] as const;
