import { Component, type ReactNode } from 'react';
import { plainError } from '../api/client.ts';
import { Failure } from './states.tsx';

/** Reloading also cures the usual cause: a screen's script that a new release has replaced. */
export class ErrorBoundary extends Component<
  { children: ReactNode; fallback?: ReactNode },
  { failed: boolean }
> {
  override state = { failed: false };

  static getDerivedStateFromError() {
    return { failed: true };
  }

  override render() {
    if (!this.state.failed) return this.props.children;
    if (this.props.fallback) return this.props.fallback;
    const error = plainError(0, navigator.onLine ? 'INTERNAL' : 'OFFLINE');
    return <Failure error={error} retry={() => location.reload()} />;
  }
}
