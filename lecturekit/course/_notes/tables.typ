// A table whose columns are shared out as a browser would, and never overprint.
#let sizes = (9.5pt, 8.5pt, 7.5pt) // The largest at which all columns fit is taken.
#let inset = 0.45
#let readable = 16 // The width in em below which a column of running text is hard to read.

// Return each column's `least` and `most` width, in em.
#let needs(node, render) = {
  let em(content) = measure(text(10pt, content)).width / 10pt + 2 * inset + 0.01
  let columns = range(node.columns).map(_ => (least: 1, most: 1))
  for cell in node.cells.filter(cell => cell.place.colspan == 1) {
    let most = em(render(cell.body))
    let least = em(render(cell.longest))
    if cell.place.y >= node.header { least = calc.max(least, calc.min(most, readable)) }
    let column = columns.at(cell.place.x)
    columns.at(cell.place.x) = (
      least: calc.max(column.least, least), most: calc.max(column.most, most, least),
    )
  }
  columns
}

#let total(columns, which) = columns.map(column => column.at(which)).sum()

// Return the columns' numbers in groups that fit. Each starts with the first, which names the rows.
#let grouped(columns, room) = {
  let groups = ((0,),)
  for x in range(1, columns.len()) {
    let wider = groups.last() + (x,)
    let fits = total(wider.map(x => columns.at(x)), "least") <= room
    if fits or wider.len() == 2 { groups.last() = wider } else { groups.push((0, x)) }
  }
  groups
}

// Each column gets its least width, and a share of the rest by how much more it could use.
#let widths(columns, room) = {
  let (least, most) = (total(columns, "least"), total(columns, "most"))
  if most <= room { return columns.len() }
  if least >= room { return columns.map(column => column.least * 1fr) }
  let share = (room - least) / (most - least)
  columns.map(column => (column.least + share * (column.most - column.least)) * 1fr)
}

#let part(node, group, widths, render) = {
  let (header, body) = ((), ())
  for cell in node.cells {
    let covered = group.filter(x => cell.place.x <= x and x < cell.place.x + cell.place.colspan)
    if covered.len() == 0 { continue }
    let place = cell.place + (x: group.position(x => x == covered.first()), colspan: covered.len())
    let made = table.cell(render(cell.body), ..place)
    if place.y < node.header { header.push(made) } else { body.push(made) }
  }
  table(
    columns: widths, align: left, inset: inset * 1em,
    stroke: (_, y) => (bottom: if y == node.header - 1 { 0.7pt } else { 0.3pt + silver }),
    ..if header.len() > 0 { (table.header(..header),) }, ..body,
  )
}

#let fitted-table(node, render) = layout(room => {
  let columns = needs(node, render)
  let size = sizes.find(size => total(columns, "least") * size <= room.width)
  if size == none { size = sizes.at(1) } // It is divided, and so need not be tiny.
  let ems = calc.min(room.width, 30cm) / size // While it is being measured, the room is endless.
  set text(size)
  for group in grouped(columns, ems) {
    align(center, part(node, group, widths(group.map(x => columns.at(x)), ems), render))
  }
})
