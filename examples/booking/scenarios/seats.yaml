clock: 2026-03-02T09:00:00Z

people:
  hana: { roles: [host] }
  omar: { roles: [host] }

setup:
  - as: hana
    create: Event
    name: pottery
    values: { name: Pottery, place: The studio, length: 2h, capacity: 1, price: 40 }
  - as: hana
    create: Slot
    name: friday
    values: { event: $pottery, startsAt: "2026-03-06T17:00:00Z" }
  - as: hana
    create: Slot
    name: saturday
    values: { event: $pottery, startsAt: "2026-03-07T10:00:00Z" }
  - { create: Booking, name: ann, values: { slot: $friday, name: Ann, email: ann@example.com } }

scenarios:
  a guest books without an account, and sees only their own booking:
    - { list: Event, count: 1 }
    - { read: $friday, expect: { free: 0 }, hidden: [bookings] }
    - { read: $ann, error: UNAUTHENTICATED }
    - { called: confirm, to: [ann@example.com], text: /_/link# }
    - { create: Booking, name: bo, values: { slot: $saturday, name: Bo, email: bo@example.com } }
    - { as: &ann { link: guest, of: $ann }, read: $ann, expect: { state: confirmed, price: 40.00 } }
    - { as: *ann, read: $bo, error: NOT_FOUND }
    - { as: omar, read: $ann, error: NOT_FOUND }
    - { as: hana, do: checkIn, on: $ann, expect: { state: attended } }

  a freed seat is offered in turn, and an offer lapses:
    - { create: Booking, name: bo, values: { slot: $friday, name: Bo, email: bo@example.com } }
    - { create: Booking, name: cy, values: { slot: $friday, name: Cy, email: cy@example.com } }
    - { called: confirmWaiting, times: 2 }
    - { as: *ann, do: cancel, on: $ann }
    - { called: offerSeat, to: [bo@example.com] }
    - { wait: 24h }
    - { as: hana, read: $bo, expect: { state: cancelled } }
    - { as: { link: guest, of: $cy }, do: accept, on: $cy, expect: { state: confirmed } }
    - { read: $friday, expect: { free: 0 } }

  a guest moves to a free date, and the old seat passes on:
    - { create: Booking, name: bo, values: { slot: $friday, name: Bo, email: bo@example.com } }
    - { as: *ann, do: move, on: $ann, input: { slot: $saturday } }
    - { called: confirm, times: 2 }
    - { as: hana, read: $bo, expect: { state: offered } }
    - { as: *ann, do: move, on: $ann, input: { slot: $friday }, error: INVALID }

  a guest is reminded, and after the cut-off only the host can cancel:
    - { wait: 3d }
    - { called: remindGuest, times: 0 }
    - { wait: 1d }
    - { called: remindGuest, times: 1 }
    - { as: *ann, do: cancel, on: $ann, error: TOO_LATE }
    - { as: hana, do: cancel, on: $ann }
    - { called: confirmCancellation, to: [ann@example.com] }

  a voucher lowers the price:
    - { as: hana, create: Voucher, values: { code: SPRING, discount: 0.25 } }
    - create: Booking
      values: { slot: $saturday, name: Bo, email: bo@example.com, voucherCode: WINTER }
      error: UNKNOWN_VOUCHER
    - create: Booking
      name: bo
      values: { slot: $saturday, name: Bo, email: bo@example.com, voucherCode: spring }
    - { as: hana, read: $bo, expect: { price: 30.00 } }

  a host has one date at a time:
    - as: hana
      create: Slot
      values: { event: $pottery, startsAt: "2026-03-06T18:30:00Z" }
      error: HOST_IS_BUSY

  a series plans four weeks ahead, at the same local time in summer:
    - as: hana
      create: Series
      name: tuesdays
      values: { event: $pottery, firstAt: "2026-03-03T17:00:00Z" }
    - { list: Slot, count: 6 }
    - { wait: 7d }
    - { list: Slot, where: "record.startsAt == datetime(date('2026-03-31'), '18:00')", count: 1 }
    - { as: hana, do: end, on: $tuesdays }
    - { wait: 14d }
    - { list: Slot, count: 7 }
