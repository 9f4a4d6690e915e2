// The handout's pages. `_handout.py` gives the deck as JSON.
#let deck = json(bytes(sys.inputs.deck))
#let accent = rgb("#6429b5")

#set document(title: deck.title)
#set page("a4", margin: (x: 2cm, y: 1.6cm), footer: context {
  set text(8pt, gray.darken(40%))
  deck.title + h(1fr) + counter(page).display()
})
#set text(9.5pt, font: "DejaVu Sans")
#show heading: set text(accent)
#show heading: set block(above: 1.6em, below: 0.9em)
#show raw: set text(font: "DejaVu Sans Mono")

#let render(node) = {
  if type(node) == str { return node }
  let (tag, parts) = (node.tag, node.at("children", default: ()).map(render))
  let body = parts.sum(default: [])
  let svg(..options) = image(bytes(node.svg), format: "svg", ..options)
  if tag == "math" { box(svg(width: node.width * 1pt), baseline: node.depth * 1pt) }
  else if tag == "formula" { align(center, svg(width: calc.min(node.width * 1.2pt, 17cm))) }
  else if tag == "still" {
    align(center, block(breakable: false, stroke: 0.4pt + silver, inset: 4pt, {
      if node.label != "" { block(text(accent, node.label)) }
      layout(page => {
        let size = measure(svg())
        svg(width: size.width * calc.min(0.45, 0.97 * page.width / size.width))
      })
    }))
  }
  else if tag == "img" { align(center, image(bytes(node.bytes), width: 75%)) }
  else if tag == "pre" {
    let code = raw(node.text, block: true, lang: if node.python { "python" })
    block(code, fill: luma(246), inset: 6pt, width: 100%, breakable: node.text.len() > 2500)
  }
  else if tag == "code" { raw(node.text) }
  else if tag == "table" {
    let lines = (x, y) => (bottom: 0.4pt + silver)
    // Columns of single words keep their width, and the others share what is left.
    let is_tight = node.columns.sum() > 90
    let columns = node.columns.map(width => if is_tight and width > 14 { width * 1fr } else { auto })
    align(center, text(8.5pt, table(columns: columns, align: left, stroke: lines, ..parts)))
  }
  else if tag == "ul" { list(..parts) }
  else if tag == "ol" { enum(..parts) }
  else if tag == "options" { enum(numbering: "A.", ..parts) }
  else if tag in ("strong", "b", "th") { strong(body) }
  else if tag in ("em", "i") { emph(body) }
  else if tag == "br" { linebreak() }
  else if tag in ("p", "div", "blockquote") { block(body, width: 100%) }
  else if tag.match(regex("^h[1-6]$")) != none { heading(level: 3, body) }
  else { body }
}

#for (number, slide) in deck.slides.enumerate() {
  if number == 0 or slide.heading != deck.slides.at(number - 1).heading {
    heading(level: if slide.is_title { 1 } else { 2 }, render(slide.heading))
  }
  for part in slide.blocks { block(render(part), width: 100%, spacing: 0.8em) }
}
