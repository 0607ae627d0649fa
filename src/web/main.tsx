import { QueryClientProvider } from '@tanstack/react-query';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { cache } from './api/cache.ts';
import { App } from './app/app.tsx';
import { chooseLanguage } from './messages/catalogue.ts';
import { applyStoredTheme } from './shell/theme.ts';
import './styles/index.css';

applyStoredTheme();
// Until the application names its locale, the browser's is the best guess.
chooseLanguage(navigator.language);

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={cache}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  );
}
