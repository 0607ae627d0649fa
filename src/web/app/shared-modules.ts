import * as react from 'react';
import * as jsxRuntime from 'react/jsx-runtime';
import * as reactDom from 'react-dom';
import type * as Declared from '../../core/api/react.ts';
import {
  type NINEFOLD_REACT,
  SHARED_MODULES,
  type SHARED_PACKAGES,
} from '../../core/api/shared-modules.ts';
import * as components from './own-components.tsx';
import * as hooks from './own-hooks.ts';

// Hands the page's own packages to the author's bundles. The compiler holds `ninefold/react` to its
// declared types, and to the names that the bundler knows.

const ninefoldReact: typeof Declared & Record<(typeof NINEFOLD_REACT)[number], unknown> = {
  ...hooks,
  ...components,
};

const shared: Record<(typeof SHARED_PACKAGES)[number], object> = {
  react,
  'react/jsx-runtime': jsxRuntime,
  'react-dom': reactDom,
  'ninefold/react': ninefoldReact,
};

Object.assign(globalThis, { [SHARED_MODULES]: shared });
