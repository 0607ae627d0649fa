# Each write of this application touches a record, its history and the outbox; most also touch
# lines, a series, a timer or another record. `mark` names the request that made a change.
purpose: { name: Bookings }

entities:
  Room:
    fields:
      name: text
      takings: { type: integer, readonly: true, default: 0 }
  Booking:
    number: B-{000000}
    fields:
      mark: { type: text, required: true }
      room: { type: ref, to: Room, required: true }
      slot: { type: integer, required: true }
      guests: { type: lines, fields: { name: text } }
      heads: { type: integer, compute: record.guests.size() }
      charged: { type: integer, readonly: true, default: 0 }
      reminders: { type: integer, readonly: true, default: 0 }
      receipts: { type: integer, readonly: true, default: 0 }
      note: longtext
      plan: file

lifecycles:
  Booking:
    initial: held
    states: { held: {} }
    transitions:
      charge:
        from: held
        input: { mark: text, amount: integer }
        set: { mark: =input.mark, charged: =record.charged + input.amount }
        effects:
          - { update: =record.room, values: { takings: =record.room.takings + input.amount } }
      remind: { from: held, after: 150ms, set: { reminders: =record.reminders + 1 } }
      acknowledge: { from: held, set: { receipts: =record.receipts + 1 } }

rules:
  Booking:
    notTaken:
      on: [create]
      check: "!Booking.exists(b, b != record && b.room == record.room && b.slot == record.slot)"
      error: TAKEN

roles:
  clerk:
    grants:
      - { entity: Room, can: [read] }
      - { entity: Booking, can: [read, create, update, charge, comment, import] }

calls:
  announce:
    on: [Booking.create]
    http: &report
      method: POST
      url: "{{ env.RECEIVER_URL }}/"
      body: { id: =record.id, version: =record.version }
    success: { do: acknowledge }
  follow:
    on: [Booking.update, Booking.charge, Booking.remind]
    http: *report

errors:
  TAKEN: { status: 409, message: The room is taken. }

constants:
  REQUESTS_PER_MINUTE: 1000000
