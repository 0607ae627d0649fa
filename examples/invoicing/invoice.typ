#let accent = rgb(about.color)
#let caption(body) = text(size: 8pt, fill: luma(90), upper(body))
#let address(line) = line.split(", ").join(linebreak())

#set page(paper: "a4", margin: 2cm, footer: context align(right, caption[
  #formatted.number #h(1em) Page #counter(page).display("1 of 1", both: true)
]))
#set text(size: 10pt)

#grid(
  columns: (1fr, auto),
  text(size: 22pt, weight: "bold", fill: accent)[
    #if values.number == none [Draft invoice] else [Invoice #formatted.number]
  ],
  align(right, address(formatted.seller)),
)
#v(1cm)
#grid(
  columns: (1fr, auto, auto),
  column-gutter: 1cm,
  [#caption[Bill to] \ #address(formatted.billTo)],
  [#caption[Issued] \ #formatted.issuedOn],
  [#caption[Due] \ #formatted.dueOn],
)
#v(1cm)

#table(
  columns: (1fr, auto, auto, auto, auto),
  align: (left, right, right, right, right),
  inset: (x: 6pt, y: 7pt),
  stroke: (_, y) => (bottom: if y == 0 { accent } else { 0.4pt + luma(210) }),
  table.header(..("Product", "Quantity", "Price", "Tax rate", "Net").map(caption)),
  ..formatted.lines.map(it => (it.product, it.quantity, it.price, it.taxRate, it.net)).flatten(),
)

#block(breakable: false, width: 100%)[
  #align(right, table(
    columns: 2,
    align: right,
    stroke: none,
    inset: (x: 6pt, y: 4pt),
    [Net], formatted.net,
    ..formatted.taxes.map(it => ([Tax of #it.rate on #it.net], it.tax)).flatten(),
    strong[Total], strong(formatted.total),
  ))
  #v(1cm)
  #grid(
    columns: (1fr, auto),
    formatted.terms,
    if qr.reference != none { image(qr.reference, width: 2.4cm) },
  )
]
