/** The Typst template of a document that names none. It gets what any template gets. */
export const DEFAULT_LAYOUT = `
#let accent = rgb(about.color)
#let muted = luma(95)
#let rule = 0.4pt + luma(205)
#let caption(words) = text(size: 9pt, fill: muted, words)
#let is-empty(value) = {
  if type(value) == str { value.trim() == "" }
  else if type(value) == array { value.all(is-empty) }
  else { value.values().all(is-empty) }
}
#let is-table(value) = type(value) == array and value.any(row => type(row) == dictionary)
#let is-long(value) = type(value) == str and value.len() > 160

// Any value as running text.
#let plain(value) = {
  if type(value) == str { value }
  else if type(value) == array { value.filter(it => not is-empty(it)).map(plain).join("\\n", default: "") }
  else { value.values().filter(it => not is-empty(it)).map(plain).join(", ", default: "") }
}

#let rows(path, items) = {
  let items = items.filter(row => type(row) == dictionary)
  let cells(key) = items.map(row => plain(row.at(key, default: "")))
  let keys = items.map(dictionary.keys).flatten().dedup().filter(key => not is-empty(cells(key)))
  let is-number(key) = path + key in numbers
  let width(key) = if is-number(key) { 0 } else { calc.max(..cells(key).map(str.len)) }
  let widest = keys.sorted(key: key => -width(key)).first()
  block(above: 2em, below: 1em, table(
    columns: keys.map(key => if key == widest or width(key) > 30 { 1fr } else { auto }),
    align: keys.map(key => if is-number(key) { right } else { left }),
    stroke: (_, y) => (bottom: if y == 0 { 0.8pt + accent } else { rule }),
    inset: (x, _) => (y: 6.5pt, left: if x == 0 { 0pt } else { 14pt }, right: 0pt),
    table.header(..keys.map(key => text(size: 9.5pt, weight: "bold", labels.at(path + key)))),
    ..items.map(row => keys.map(key => plain(row.at(key, default: "")))).flatten(),
  ))
}

#let facts(path, pairs) = block(above: 1.8em, grid(
  columns: (1fr,) * 3, column-gutter: 1.5em, row-gutter: 1.4em,
  ..pairs.map(((key, value)) => [#caption(labels.at(path + key)) \\ #plain(value)]),
))

#let totals(path, pairs) = align(right, block(breakable: false, table(
  columns: 2, align: (left, right), inset: (x, _) => (y: 5pt, left: x * 3em, right: 0pt),
  stroke: (_, y) => if y > 0 and y == pairs.len() - 1 { (top: 0.8pt + accent) },
  ..pairs.enumerate().map(((at, (key, value))) => {
    let emphasis = if at == pairs.len() - 1 { strong } else { it => it }
    (emphasis(labels.at(path + key)), emphasis(value))
  }).flatten(),
)))

// Values are laid out in written order. Numbers that follow a table are its totals.
#let section(path, group) = {
  let runs = ()
  for (key, value) in group {
    if is-empty(value) { continue }
    let before = if runs.len() > 0 { runs.last().kind }
    let kind = if is-table(value) { "table" }
      else if type(value) == dictionary { "group" }
      else if path + key in numbers and before in ("table", "totals") { "totals" }
      else if is-long(value) { "paragraph" }
      else { "facts" }
    if kind == before and kind in ("facts", "totals") { runs.last().pairs.push((key, value)) }
    else { runs.push((kind: kind, pairs: ((key, value),))) }
  }
  let tables = runs.filter(run => run.kind == "table").len()
  for (kind, pairs) in runs {
    let (key, value) = pairs.first()
    if kind == "group" or (kind == "table" and tables > 1) { heading(level: 2, labels.at(path + key)) }
    if kind == "table" { rows(path + key + ".", value) }
    else if kind == "group" { section(path + key + ".", value) }
    else if kind == "totals" { totals(path, pairs) }
    else if kind == "paragraph" { block(above: 1.8em)[#caption(labels.at(path + key)) \\ #value] }
    else { facts(path, pairs) }
  }
}

#set text(size: 10.5pt, number-type: "lining")
#show heading.where(level: 1): set text(size: 24pt, weight: "regular")
#show heading.where(level: 2): set text(size: 12pt)
#show heading.where(level: 2): set block(above: 2em)
#let last-page = label("end-" + str(position))
#set page(
  paper: if about.region in ("US", "CA") { "us-letter" } else { "a4" },
  margin: (x: 22mm, top: 22mm, bottom: 26mm),
  footer: context caption[
    #(about.application, about.name).filter(it => it != "").join(" · ")
    #h(1fr) #counter(page).display() / #counter(page).at(last-page).first()
  ],
)

#block(stroke: (bottom: 1.2pt + accent), inset: (bottom: 12pt), below: 2em, grid(
  columns: (1fr, auto), align: bottom, column-gutter: 2em,
  heading(about.heading), text(size: 13pt, weight: "bold", fill: accent, about.application),
))
#section("", formatted)
#let codes = qr.pairs().filter(((_, code)) => code != none)
#if codes.len() > 0 {
  block(above: 2em, breakable: false, grid(
    columns: (32mm,) * 4, gutter: 8mm, align: center,
    ..codes.map(((name, code)) => stack(image(code, width: 32mm), caption(labels.at("qr." + name)))),
  ))
}
#metadata(none)#last-page
`;
