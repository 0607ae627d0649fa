import { type ComponentType, lazy, type ReactNode, Suspense } from 'react';
import { useApplication } from '../model/application.ts';
import { ErrorBoundary } from './error-boundary.tsx';

// Loads and shows one of the author's components or widgets.

type Props = Record<string, unknown>;

let share: () => Promise<unknown> = async () => undefined;

/** `load` hands over React and `ninefold/react`. They are made of layers above this one. */
export function shareModulesFrom(load: typeof share): void {
  share = load;
}

const sheets = new Map<string, HTMLLinkElement>();

/** Under `dev`, a module's new style sheet takes the place of its last. */
async function loadSheet(path: string, href?: string): Promise<void> {
  const earlier = sheets.get(path);
  if (href) {
    const link = Object.assign(document.createElement('link'), { rel: 'stylesheet', href });
    sheets.set(path, link);
    await new Promise((onload, onerror) =>
      document.head.append(Object.assign(link, { onload, onerror })),
    );
  }
  earlier?.remove();
}

const loaded = new Map<string, { version: string; Component: ComponentType<Props> }>();

function componentAt(path: string, { script, style }: { script: string; style?: string }) {
  const version = `${script} ${style}`;
  const known = loaded.get(path);
  if (known?.version === version) return known;
  const Component = lazy<ComponentType<Props>>(async () => {
    await Promise.all([share(), loadSheet(path, style)]);
    return import(/* @vite-ignore */ script);
  });
  loaded.set(path, { version, Component });
  return { version, Component };
}

interface OwnModuleProps {
  /** As the specification has it. */
  path: string;
  props: object;
  loading: ReactNode;
  /** Shown in its place if it cannot be loaded, or throws. */
  broken: ReactNode;
}

export function OwnModule({ path, props, loading, broken }: OwnModuleProps) {
  const address = useApplication().modules?.[path];
  if (!address) return broken;
  const { version, Component } = componentAt(path, address);
  return (
    <ErrorBoundary key={version} fallback={broken}>
      <Suspense fallback={loading}>
        <Component {...props} />
      </Suspense>
    </ErrorBoundary>
  );
}
