import { useCombobox } from 'downshift';
import { ChevronsUpDown, X } from 'lucide-react';
import { useEffect, useEffectEvent, useState } from 'react';
import type { Reference } from '../../core/api/records.ts';
import { isList } from '../../core/fields/traits.ts';
import { asList, titleOf } from '../format/values.ts';
import { t } from '../messages/catalogue.ts';
import { errorText } from '../messages/faults.ts';
import { Button } from '../ui/button.tsx';
import { useAnchored } from '../ui/floating.ts';
import type { ControlProps, OptionSource } from './control.ts';
import { useOptions } from './use-options.ts';

export function ReferencePicker(props: ControlProps & { options: OptionSource }) {
  const { field, value, onChange, attributes, options } = props;
  const many = isList(field);
  const chosen = asList<Reference>(value);
  const [search, setSearch] = useState<string | null>(null);
  const [open, setOpen] = useState(false);
  // A search that Tab or Enter accepted before its answer came.
  const [accepted, setAccepted] = useState<string | null>(null);
  const found = useOptions(options, accepted ?? search ?? '', open || accepted !== null);
  const items = found.items.filter((item) => !many || !chosen.some(({ id }) => id === item.id));
  const { refs, popover, setPopover, floatingStyles } = useAnchored(open);
  const shown = search ?? accepted ?? (many || !chosen[0] ? '' : titleOf(chosen[0]));

  function pick(item: Reference) {
    setAccepted(null);
    onChange(many ? [...chosen, item] : item);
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
    if (!found.current || !items[0]) return;
    pick(items[0]);
    box.closeMenu();
  });
  useEffect(() => {
    if (answered) settle();
  }, [answered]);

  const input = box.getInputProps({
    ...attributes,
    'aria-labelledby': undefined,
    placeholder: t.form.searchOptions,
    onFocus: (event) => event.currentTarget.select(),
    onChange: ({ currentTarget }) => {
      setSearch(currentTarget.value);
      setAccepted(null);
      if (!many && !currentTarget.value) onChange(null);
    },
    onKeyDown: (event) => {
      const highlighted = items[box.highlightedIndex];
      if (event.key === 'Tab' && search && found.current && highlighted) pick(highlighted);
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
    </div>
  );
}
