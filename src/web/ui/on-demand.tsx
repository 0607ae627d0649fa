import { type ComponentType, type ReactNode, useEffect, useState } from 'react';
import { Loading } from './states.tsx';

/**
 * A component whose script is fetched when it is first shown. Unlike `lazy`, it appears as soon as that
 * has come: React keeps a fallback of `Suspense` on the screen for at least 300 ms.
 */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  meanwhile: ReactNode = <Loading />,
) {
  let Loaded: ComponentType<Props> | undefined;

  async function preload(): Promise<void> {
    Loaded = (await load()).default;
  }

  function OnDemand(props: Props) {
    const [result, setResult] = useState<{ error?: unknown } | undefined>(Loaded && {});
    useEffect(() => {
      if (result) return;
      preload().then(
        () => setResult({}),
        (error: unknown) => setResult({ error }),
      );
    }, [result]);
    if (result?.error) throw result.error;
    return Loaded && result ? <Loaded {...props} /> : meanwhile;
  }

  return Object.assign(OnDemand, { preload });
}
