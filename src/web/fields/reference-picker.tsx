import { useCombobox } from 'downshift';
import { ChevronsUpDown, X } from 'lucide-react';
import { Suspense, use, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react';
import type { Reference } from '../../core/api/records.ts';
import { isList } from '../../core/fields/traits.ts';
import { asList, titleOf } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { useEntity } from '../model/application.ts';
import { Button } from '../ui/button.tsx';
import { useAnchored } from '../ui/floating.ts';
import { AddingContext } from './adding.ts';
import { useOptions } from './use-options.ts';
import type { InputProps } from './widget.ts';

/** Holds the form back while what adds a record is being fetched. */
function Waiting({ onBusy }: { onBusy: (change: number) => void }) {
  const tell = useEffectEvent(onBusy);
  useEffect(() => {
    tell(1);
    return () => tell(-1);
  }, []);
  return null;
}

/** Stands in the list for the offer to add a record. */
const NEW = '';

export default function ReferencePicker(props: InputProps) {
  const { field, value, onChange, attributes, options } = props;
  const many = isList(field);
  const chosen = asList<Reference>(value);
  const [search, setSearch] = useState<string | null>(null);
  const [open, setOpen] = useState(false);
  // A search that Tab or Enter accepted before its answer came.
  const [accepted, setAccepted] = useState<string | null>(null);
  const found = useOptions(options, accepted ?? search ?? '', open || accepted !== null);
  const matches = found.items.filter((item) => !many || !chosen.some(({ id }) => id === item.id));
  const [Adding, target] = [use(AddingContext), useEntity(field.to)];
  // The texts for which a record is being added.
  const [adding, setAdding] = useState<string[]>([]);
  const held = useRef(chosen);
  useLayoutEffect(() => {
    held.current = chosen;
  });
  const acceptedBy = useRef('');
  const text = (accepted ?? search ?? '').trim();
  const isNew =
    found.current && !found.items.some(({ title }) => title?.toLowerCase() === text.toLowerCase());
  const mayAdd = field.create && isNew && target?.can.includes('create') && target;
  const offer = mayAdd && {
    id: NEW,
    title: text ? t.form.addOption(text) : t.form.newRecord(mayAdd.label),
  };
  const items = offer ? [...matches, offer] : matches;
  const { refs, popover, setPopover, floatingStyles } = useAnchored(open);
  const shown = search ?? accepted ?? (many || !chosen[0] ? '' : titleOf(chosen[0]));

  function pick(item: Reference) {
    setAccepted(null);
    if (item.id === NEW) return setAdding((texts) => [...new Set([...texts, text])]);
    // Two answers may come before the next render.
    held.current = many ? [...held.current, item] : [item];
    onChange(many ? held.current : item);
  }

  const box = useCombobox({
    items,
    inputId: attributes.id,
    isOpen: open,
    inputValue: shown,
    selectedItem: null,
    defaultHighlightedIndex: 0,
    itemToString: (item) => item?.title ?? '',
    // Clicking elsewhere must not pick whatever happens to be highlighted.
    stateReducer: (_, { type, changes }) =>
      type === useCombobox.stateChangeTypes.InputBlur
        ? { ...changes, selectedItem: null }
        : changes,
    onIsOpenChange: ({ isOpen }) => {
      setOpen(isOpen);
      if (!isOpen) setSearch(null);
    },
    onSelectedItemChange: ({ selectedItem }) => {
      if (selectedItem) pick(selectedItem);
    },
  });

  useEffect(() => {
    popover?.togglePopover(open);
  }, [open, popover]);

  const answered = accepted !== null && (found.current || found.error !== null);
  const settle = useEffectEvent(() => {
    setAccepted(null);
    // Leaving the field must not add a record.
    const [first] = acceptedBy.current === 'Enter' ? items : matches;
    if (!found.current || !first) return;
    pick(first);
    box.closeMenu();
  });
  useEffect(() => {
    if (answered) settle();
  }, [answered]);

  const input = box.getInputProps({
    ...attributes,
    'aria-labelledby': undefined,
    dir: 'auto',
    placeholder: t.form.searchOptions,
    onFocus: (event) => event.currentTarget.select(),
    onChange: ({ currentTarget }) => {
      setSearch(currentTarget.value);
      setAccepted(null);
      if (!many && !currentTarget.value) onChange(null);
    },
    onKeyDown: (event) => {
      const highlighted = items[box.highlightedIndex];
      if (event.key === 'Tab' && search && found.current && highlighted?.id) pick(highlighted);
      acceptedBy.current = event.key;
      if (event.key === 'Escape') setAccepted(null);
      if (['Tab', 'Enter'].includes(event.key) && search && !found.current) setAccepted(search);
      // Enter must not take an answer to an earlier search, and a closed list leaves Escape alone.
      const early = event.key === 'Enter' && (open || search !== null) && !found.current;
      if (early) event.preventDefault();
      if (early || (event.key === 'Escape' && !open)) {
        Object.assign(event.nativeEvent, { preventDownshiftDefault: true });
      }
    },
  });

  return (
    <div className="input-group wraps" ref={refs.setReference}>
      {many &&
        chosen.map((reference) => (
          <span key={reference.id} className="chip">
            <span className="truncate">{titleOf(reference)}</span>
            <Button
              look="quiet"
              icon={X}
              label={t.common.remove(titleOf(reference))}
              onClick={() => onChange(chosen.filter(({ id }) => id !== reference.id))}
            />
          </span>
        ))}
      <input {...input} />
      {!many && chosen[0] && !field.required ? (
        <Button
          look="quiet"
          icon={X}
          tabIndex={-1}
          label={t.common.remove(titleOf(chosen[0]))}
          onClick={() => onChange(null)}
        />
      ) : (
        <ChevronsUpDown className="input-suffix" aria-hidden />
      )}
      <div ref={setPopover} popover="manual" className="popover options" style={floatingStyles}>
        <ul {...box.getMenuProps({ 'aria-label': t.form.suggestions })}>
          {open &&
            items.map((item, index) => (
              <li
                key={item.id}
                className="menu-item"
                data-active={index === box.highlightedIndex}
                {...box.getItemProps({ item, index })}
              >
                {titleOf(item)}
              </li>
            ))}
        </ul>
        {open && items.length === 0 && (
          <p className="menu-title" role="status">
            {found.error
              ? errorText(found.error)
              : found.current
                ? t.common.noMatches
                : t.states.loading}
          </p>
        )}
      </div>
      <Suspense fallback={<Waiting onBusy={props.upload.onBusy} />}>
        {Adding &&
          target &&
          adding.map((each) => (
            <Adding
              key={each}
              entity={target}
              text={each}
              onAdded={pick}
              onBusy={props.upload.onBusy}
              onClose={() => setAdding((texts) => texts.filter((it) => it !== each))}
            />
          ))}
      </Suspense>
    </div>
  );
}
