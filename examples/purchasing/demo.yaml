# Invented people, suppliers and orders. `ninefold dev` plays these steps so that the last ends now.
people:
  eve: { name: Eve Example, roles: [employee] }
  oli: { name: Oli Sample, roles: [employee] }
  amy: { name: Amy Approver, roles: [approver] }
  art: { name: Art Artificial, roles: [approver] }
  mia: { name: Mia Mockup, roles: [approver] }
  sam: { name: Sam Specimen, roles: [approver] }
  bea: { name: Bea Buyer, roles: [buyer] }
  pat: { name: Pat Placeholder, roles: [accounts] }
  con: { name: Con Controller, roles: [controller] }
  ada: { name: Ada Admin, roles: [admin, employee] }

setup:
  - as: con
    create: CostCentre
    name: research
    values: { name: Research, code: RD-100, approvers: [$amy, $art, $mia] }
  - as: con
    create: CostCentre
    name: facilities
    values: { name: Facilities, code: FA-200, approvers: [$amy, $mia, $sam] }
  - { as: con, create: Budget, name: lab, values: { costCentre: $research, amount: 60000 } }
  - { as: con, create: Budget, name: office, values: { costCentre: $facilities, amount: 18000 } }
  - as: con
    create: Budget
    name: lastYear
    values: { costCentre: $facilities, year: =year(today) - 1, amount: 15000 }
  - { as: con, do: close, on: $lastYear }

  - as: bea
    create: Supplier
    name: machines
    values: { name: Example Machines, email: machines@example.com }
  - as: bea
    create: Supplier
    name: supplies
    values: { name: Sample Supplies, email: supplies@example.com }
  - as: bea
    create: Supplier
    name: furniture
    values: { name: Fictional Furniture, email: furniture@example.com }
  - as: bea
    create: Supplier
    name: couriers
    values: { name: Made-up Couriers, email: couriers@example.com }
  - { as: con, do: vet, on: $machines }
  - { as: con, do: vet, on: $supplies }
  - { as: con, do: vet, on: $furniture }

  # Paid by now.
  - as: eve
    create: Order
    name: centrifuge
    values:
      purpose: Centrifuge for the wet lab
      budget: $lab
      supplier: $machines
      quote: files/quote.txt
      lines:
        - { item: Centrifuge, quantity: 1, price: 7400.00 }
        - { item: Rotor, quantity: 2, price: 615.50 }
  - { as: eve, do: submit, on: $centrifuge }
  - { as: amy, do: approve, on: $centrifuge }
  - { as: art, do: approve, on: $centrifuge }
  - { as: bea, do: place, on: $centrifuge, input: { expectedOn: "=addDays(today, 14)" } }
  - { wait: 13d }
  - { as: eve, do: receive, on: $centrifuge }
  - {
      as: pat,
      do: bookInvoice,
      on: $centrifuge,
      input: { invoiceNumber: EM-2041, amount: 8631.00 },
    }
  - { as: pat, do: pay, on: $centrifuge, input: { reference: TR-1001 } }
  - as: oli
    create: Order
    name: chairs
    values:
      purpose: Chairs for the second floor
      budget: $office
      supplier: $furniture
      lines: [{ item: Office chair, quantity: 12, price: 289.00 }]
  - { as: oli, do: submit, on: $chairs }
  - { as: sam, do: approve, on: $chairs }
  - { as: bea, do: place, on: $chairs, input: { expectedOn: "=addDays(today, 30)" } }
  - { wait: 30d }
  - { as: oli, do: receive, on: $chairs }
  - { as: pat, do: bookInvoice, on: $chairs, input: { invoiceNumber: FF-88, amount: 3398.64 } }
  - { as: pat, do: pay, on: $chairs, input: { reference: TR-1002 } }

  # Turned down, and cancelled with its supplier.
  - as: oli
    create: Order
    name: espresso
    values:
      purpose: Espresso machine
      budget: $office
      supplier: $machines
      lines: [{ item: Espresso machine, quantity: 1, price: 2450.00 }]
  - { as: oli, do: submit, on: $espresso }
  - { as: mia, do: reject, on: $espresso, input: { reason: The old one can be repaired. } }
  - as: ada
    create: Order
    name: desks
    values:
      purpose: Standing desks
      budget: $office
      supplier: $furniture
      lines: [{ item: Standing desk, quantity: 6, price: 540.00 }]
  - { as: ada, do: submit, on: $desks }
  - { as: con, do: block, on: $furniture }

  # Placed, and at each step from there.
  - as: eve
    create: Order
    name: gloves
    values:
      purpose: Gloves and pipette tips
      budget: $lab
      supplier: $supplies
      lines:
        - { item: Box of gloves, quantity: 40, price: 8.90 }
        - { item: Rack of tips, quantity: 25, price: 6.40 }
  - { as: eve, do: submit, on: $gloves }
  - { as: mia, do: approve, on: $gloves }
  - { as: bea, do: place, on: $gloves, input: { expectedOn: "=addDays(today, 7)" } }
  - as: eve
    create: Order
    name: freezer
    values:
      purpose: Sample freezer
      budget: $lab
      supplier: $machines
      lines: [{ item: Freezer, quantity: 1, price: 4200.00 }]
  - { as: eve, do: submit, on: $freezer }
  - { as: art, do: approve, on: $freezer }
  - { as: bea, do: place, on: $freezer, input: { expectedOn: "=addDays(today, 7)" } }
  - as: oli
    create: Order
    name: paper
    values:
      purpose: Paper and toner
      budget: $office
      supplier: $supplies
      lines:
        - { item: Box of paper, quantity: 20, price: 24.50 }
        - { item: Toner, quantity: 4, price: 89.00 }
  - { as: oli, do: submit, on: $paper }
  - { as: sam, do: approve, on: $paper }
  - { as: bea, do: place, on: $paper, input: { expectedOn: "=addDays(today, 7)" } }
  - as: art
    create: Order
    name: balance
    values:
      purpose: Precision balance
      budget: $lab
      supplier: $machines
      lines: [{ item: Balance, quantity: 1, price: 1890.00 }]
  - { as: art, do: submit, on: $balance }
  - { as: amy, do: approve, on: $balance }
  - { as: bea, do: place, on: $balance, input: { expectedOn: "=addDays(today, 7)" } }
  - { wait: 7d }
  - { as: eve, do: receive, on: $gloves }
  - { as: pat, do: bookInvoice, on: $gloves, input: { invoiceNumber: SS-512, amount: 516.00 } }
  - { as: eve, do: receive, on: $freezer }
  - { as: pat, do: bookInvoice, on: $freezer, input: { invoiceNumber: EM-2107, amount: 4490.00 } }
  - { as: pat, comment: $freezer, text: They added 290.00 for delivery. The order has none. }
  - { as: oli, do: receive, on: $paper }
  - { wait: 3d }
  - as: oli
    create: Order
    name: lamps
    values:
      purpose: Desk lamps
      budget: $office
      supplier: $supplies
      lines: [{ item: Lamp, quantity: 10, price: 46.00 }]
  - { as: oli, do: submit, on: $lamps }
  - { as: amy, do: approve, on: $lamps }
  - { as: bea, do: place, on: $lamps, input: { expectedOn: "=addDays(today, 5)" } }

  # Not placed yet.
  - as: eve
    create: Order
    name: reagents
    values:
      purpose: Reagents for the spring trial
      budget: $lab
      supplier: $supplies
      lines: [{ item: Reagent kit, quantity: 6, price: 310.00 }]
  - { as: eve, do: submit, on: $reagents }
  - { as: mia, do: approve, on: $reagents }
  - as: eve
    create: Order
    name: microscope
    values:
      purpose: Fluorescence microscope
      budget: $lab
      supplier: $machines
      quote: files/quote.txt
      lines:
        - { item: Microscope, quantity: 1, price: 16900.00 }
        - { item: Camera, quantity: 1, price: 2150.00 }
  - { as: eve, do: submit, on: $microscope }
  - { as: art, do: approve, on: $microscope }
  - { as: art, comment: $microscope, text: Fine by me. It needs one more approval. }
  - as: oli
    create: Order
    name: plants
    values:
      purpose: Plants for the reception
      budget: $office
      supplier: $supplies
      lines: [{ item: Potted plant, quantity: 5, price: 38.00 }]
  - { as: oli, do: submit, on: $plants }
  - as: eve
    create: Order
    name: coats
    values:
      purpose: Lab coats
      budget: $lab
      supplier: $supplies
      lines: [{ item: Lab coat, quantity: 8, price: 32.50 }]
