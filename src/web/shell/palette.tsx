import { FileText, Plus, Search } from 'lucide-react';
import {
  type KeyboardEvent,
  type ReactNode,
  useEffect,
  useEffectEvent,
  useId,
  useState,
} from 'react';
import { navigate } from 'wouter/use-browser-location';
import { findNamed } from '../../core/model/model.ts';
import { useRead } from '../api/queries.ts';
import { request } from '../api/request.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { useApplication } from '../model/application.ts';
import { newPath } from '../navigation/paths.ts';
import { recordPath } from '../navigation/record-paths.ts';
import { StateBadge } from '../ui/badges.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { useDebounced } from '../ui/hooks.ts';
import { matchesSearch } from '../ui/matching.ts';
import { type Destination, destinations } from './destinations.ts';

type Command = Destination & { detail?: ReactNode };

function useCommands(search: string) {
  const app = useApplication();
  const q = useDebounced(search.trim(), 120);
  const found = useRead(request('GET /api/search', { query: { q } }), { enabled: q !== '' });
  const current = q === search.trim();
  const creations = app.entities
    .filter((entity) => entity.can.includes('create'))
    .map(({ name, label }) => ({
      label: t.form.newRecord(label),
      href: newPath(name),
      icon: Plus,
    }));
  const places = [...Object.values(destinations(app)).flat(), ...creations].filter(
    ({ label, href }, index, all) =>
      matchesSearch(label, search) && all.findIndex((other) => other.href === href) === index,
  );
  const records = ((current && found.data?.items) || []).map((item): Command => {
    const entity = findNamed(app.entities, item.entity);
    return {
      label: item.title,
      href: recordPath(app, item.entity, item.id),
      icon: FileText,
      detail: (
        <>
          <span className="record-number">{item.number ?? entity?.label}</span>
          <StateBadge entity={entity} state={item.state} />
        </>
      ),
    };
  });
  const commands: Command[] = [...places, ...records];
  return { commands, error: found.error, searching: !current || found.isLoading };
}

export function Palette({ onClose }: { onClose: () => void }) {
  const [search, setSearch] = useState('');
  const [active, setActive] = useState(0);
  const { commands, error, searching } = useCommands(search);
  // Enter was pressed before there was anything to open.
  const [accepted, setAccepted] = useState(false);

  function open({ href }: Command) {
    onClose();
    navigate(href);
  }

  const settle = useEffectEvent(() => {
    setAccepted(false);
    if (commands[0]) open(commands[0]);
  });
  useEffect(() => {
    if (accepted && !searching) settle();
  }, [accepted, searching]);

  const id = useId();
  const current = Math.min(active, commands.length - 1);

  useEffect(() => {
    document.getElementById(`${id}-${current}`)?.scrollIntoView({ block: 'nearest' });
  }, [id, current]);

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const command = commands[current];
    if (event.nativeEvent.isComposing) return;
    if (step) setActive((current + step + commands.length) % commands.length || 0);
    else if (event.key !== 'Enter') return;
    else if (command) open(command);
    else setAccepted(true);
    event.preventDefault();
  }

  return (
    <Dialog kind="palette" title={t.search.title} onClose={onClose}>
      <div className="palette-input">
        <Search aria-hidden />
        <input
          role="combobox"
          dir="auto"
          autoComplete="off"
          aria-label={t.search.title}
          aria-expanded
          aria-autocomplete="list"
          aria-controls={id}
          aria-activedescendant={current < 0 ? undefined : `${id}-${current}`}
          placeholder={t.search.placeholder}
          value={search}
          onKeyDown={onKeyDown}
          onChange={({ target }) => {
            setSearch(target.value);
            setActive(0);
            setAccepted(false);
          }}
        />
      </div>
      <div id={id} role="listbox" className="palette-list" aria-label={t.form.suggestions}>
        {commands.map((item, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the input keeps the focus, and takes the keys
          <div
            key={item.href}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            className="menu-item"
            aria-selected={index === current}
            data-active={index === current}
            onMouseMove={() => setActive(index)}
            onClick={() => open(item)}
          >
            <item.icon aria-hidden />
            <span className="truncate grow">{item.label}</span>
            {item.detail}
          </div>
        ))}
      </div>
      <p className="palette-foot" role="status">
        {error
          ? errorText(error)
          : searching
            ? t.search.searching
            : commands.length === 0
              ? t.common.noMatches
              : t.search.hint}
      </p>
    </Dialog>
  );
}
