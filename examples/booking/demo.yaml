# Invented people and events. `ninefold dev` plays these steps so that the last ends now.
people:
  hana: { name: Hana Host, roles: [host] }
  ada: { name: Ada Admin, roles: [admin, host] }

setup:
  - as: hana
    create: Event
    name: pottery
    values:
      name: Pottery for beginners
      description: Throw a bowl on the wheel. Clay and firing are included.
      picture: files/pottery.png
      place: Sample Studio, 5 Mock Street
      length: 2h
      capacity: 2
      price: 45
  - as: ada
    create: Event
    name: tour
    values:
      name: Old town walk
      description: Six centuries in ninety minutes, from the market to the harbour.
      picture: files/town.png
      place: Specimen Square
      length: 90m
      capacity: 12
      price: 12
  - { as: hana, create: Voucher, values: { code: FRIENDS, discount: 0.2 } }
  - as: hana
    create: Series
    values: { event: $pottery, firstAt: "=datetime(addDays(today, 3), '18:00')" }
  - as: ada
    create: Series
    values: { event: $tour, firstAt: "=datetime(addDays(today, 5), '10:30')" }
  - { find: Slot, where: record.event == $pottery, name: class }
  - { find: Slot, where: record.event == $tour, name: walk }

  # The first class is full, and a freed seat is on offer to the first of two who wait.
  - {
      create: Booking,
      name: gil,
      values: { slot: $class, name: Gil Guest, email: gil@example.com },
    }
  - create: Booking
    values: { slot: $class, name: Vic Visitor, email: vic@example.com, voucherCode: friends }
  - { create: Booking, values: { slot: $class, name: Wen Waiting, email: wen@example.com } }
  - { create: Booking, values: { slot: $class, name: Lou Later, email: lou@example.com } }
  - { as: { link: guest, of: $gil }, do: cancel, on: $gil }
  - {
      create: Booking,
      name: early,
      values: { slot: $walk, name: Gil Guest, email: gil@example.com },
    }
  - { as: ada, do: checkIn, on: $early }
  - as: ada
    create: Series
    name: evenings
    values: { event: $tour, firstAt: "=datetime(addDays(today, 20), '19:00')" }
  - { as: ada, do: end, on: $evenings }
