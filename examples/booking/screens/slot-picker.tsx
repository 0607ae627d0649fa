import { Form, formatTime, type RecordOf, type ScreenProps, useList } from 'ninefold/react';
import { useState } from 'react';
import './slot-picker.css';

const DAY = { weekday: 'long', day: 'numeric', month: 'long' } as const;

export default function SlotPicker({ params: { event } }: ScreenProps<{ event: 'Event' }>) {
  const [chosen, choose] = useState<RecordOf<'Slot'>>();
  const slots = useList('Slot', {
    where: `record.event.id == '${event.id}' && record.startsAt > now`,
    sort: 'startsAt',
  });

  return (
    <div className="slot-picker">
      <h1>{event.name}</h1>
      {slots.error && <p role="alert">{slots.error.message}</p>}
      {!slots.loading && slots.items.length === 0 && <p>No dates are planned at present.</p>}
      <fieldset>
        <legend>Choose a date</legend>
        {slots.items.map((slot) => (
          <label key={slot.id}>
            <input type="radio" name="slot" onChange={() => choose(slot)} />
            <strong>{formatTime(slot.startsAt, DAY)}</strong>
            <span>{formatTime(slot.startsAt, { timeStyle: 'short' })}</span>
            <small>{slot.free ? `${slot.free} free` : 'Waiting list'}</small>
          </label>
        ))}
      </fieldset>
      {slots.hasMore && (
        <button type="button" className="button" onClick={slots.more}>
          Later dates
        </button>
      )}
      {chosen && (
        <Form entity="Booking" screen="/book" values={{ slot: chosen }} submitLabel="Book" />
      )}
    </div>
  );
}
