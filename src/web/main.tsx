import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { cache } from './api/cache.ts';
import { followLinkChanges } from './api/link.ts';
import { App } from './app/app.tsx';
import { preloadFirstPage } from './app/first-page.ts';
import { applicationQuery } from './app/session.ts';
import { loadLanguage } from './messages/catalogue.ts';
import { applyStoredTheme } from './shell/theme.ts';
import { shareModulesFrom } from './ui/own-module.tsx';
import { installPointerGuards } from './ui/pointer-guards.ts';
import './styles/index.css';

/** An answer that comes this soon needs no loading screen drawn before it. */
const PROMPT_MS = 200;

const asked = cache
  .prefetchQuery(applicationQuery)
  .then(() => preloadFirstPage(cache.getQueryData(applicationQuery.queryKey)));
applyStoredTheme();
installPointerGuards();
followLinkChanges();
shareModulesFrom(() => import('./app/shared-modules.ts'));
// The served page names the application's locale.
loadLanguage(document.documentElement.lang).catch(() => undefined);

const root = createRoot(document.getElementById('root') as HTMLElement);
Promise.race([asked, new Promise((resolve) => setTimeout(resolve, PROMPT_MS))]).then(() =>
  root.render(
    <StrictMode>
      <QueryClientProvider client={cache}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  ),
);
