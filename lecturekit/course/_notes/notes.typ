// The pages of a lesson's notes, the book, or an exam. `typesetter.py` writes notes.json and the pictures.
#import "tables.typ": fitted-table
#let notes = json("notes.json")
#let is-book = "parts" in notes
#let (accent, muted, column) = (rgb("#6429b5"), luma(90), 16.2cm)
#let ex = 0.43em // of a formula, whose letters are then as tall as the text's

#set document(title: notes.title, author: if notes.author == "" { () } else { notes.author })
#set text(11pt, font: ("Libertinus Serif", "DejaVu Sans"), lang: notes.language)
#set par(leading: 0.62em, spacing: 0.95em)
#set page("a4", margin: (x: 2.4cm, y: 2.2cm), footer: context {
  let chapters = query(heading.where(level: 1)).filter(h => h.location().page() <= here().page())
  if chapters.len() > 0 {
    set text(8.5pt, muted)
    let number = if notes.at("counts_pages", default: false) {
      counter(page).display("1 / 1", both: true)
    } else { counter(page).display() }
    [#notes.course #h(1em) #chapters.last().body #h(1fr) #number]
  }
})
#set list(indent: 0.6em)
#set enum(indent: 0.6em)
#show heading: set text(accent)
#show heading: set block(above: 1.5em, below: 0.8em)
#show heading.where(level: 1): set text(20pt)
#show heading.where(level: 1): it => pagebreak(weak: true) + it
#show raw: set text(font: ("DejaVu Sans Mono", "DejaVu Sans"))
#show raw.where(block: true): set text(7.4pt)
#show figure.caption: set text(9.5pt, muted)
#show math.equation.where(block: true): set block(spacing: 1.1em)

#let colors = (
  red: rgb("#c00"), green: rgb("#070"), blue: rgb("#00c"), orange: rgb("#c60"),
  purple: rgb("#808"), gray: muted, grey: muted,
)
#let sides = (left: left, center: center, right: right)
#let picture(node, ..options) = image(read(node.file, encoding: none), ..options)

// A formula is MathJax's picture of it, no wider than the line.
#let formula(node, is-block) = context {
  let width = calc.max(0.1pt, calc.min((node.width * ex).to-absolute(), column - 1em.to-absolute()))
  let drawn = box(pdf.artifact(picture(node, width: width)), baseline: node.depth * 100%)
  math.equation(drawn, block: is-block, alt: node.alt)
}

// A picture has the share of the line that it has in a notebook, which is 800 pixels wide.
#let fitted(node) = layout(room => {
  let natural = measure(picture(node))
  let share = node.at("share", default: none)
  let width = if share == none { natural.width * 0.54 } else { share * column }
  let tallest = natural.width * (19cm / natural.height)
  picture(node, width: calc.min(width, room.width, tallest), alt: node.alt)
})

#let render(node, chapter: "", lift: 0, in-chapter: false) = {
  if type(node) == str { return node }
  let again = render.with(chapter: chapter, lift: lift, in-chapter: in-chapter)
  let get(name) = node.at(name, default: "")
  let tag = node.tag
  if tag == "glossary" and in-chapter { return } // The book has it at its end.
  let parts = node.at("children", default: ()).map(again)
  let body = [#parts.join()]
  if get("color").match(regex("^#([0-9a-fA-F]{3}){1,2}$")) != none {
    body = text(rgb(node.color), body)
  } else if lower(get("color")) in colors { body = text(colors.at(lower(node.color)), body) }
  if get("align") in sides { body = align(sides.at(node.align), body) }
  let anchor(kind) = label(kind + chapter + ":" + get("data-number"))

  if tag in ("math", "formula") { formula(node, tag == "formula") }
  else if tag == "img" {
    if get("is_alone") == true { align(center, fitted(node)) } else { box(fitted(node)) }
  }
  else if tag == "figure" {
    block(width: 100%, breakable: false, spacing: 1.2em, align(center, body))
  }
  else if tag == "strip" {
    block(breakable: false, grid(columns: (1fr,) * parts.len(), column-gutter: 0.4em, ..parts))
  }
  else if tag == "figcaption" {
    if parts.len() > 0 { block(above: 0.6em, width: 88%, text(9.5pt, muted, body)) }
  }
  else if tag == "pre" {
    let code = raw(node.text, block: true, lang: node.lang)
    let is-long = node.text.split("\n").len() > 14
    let look = if "printed" in node.kinds {
      (stroke: (left: 1.5pt + silver), above: 0.5em)
    } else { (fill: luma(246), radius: 2pt) }
    block(code, inset: 5pt, width: 100%, breakable: is-long, ..look)
  }
  else if tag == "code" { raw(node.text) }
  else if tag == "table" {
    if parts.len() > 0 { block(width: 100%, sticky: true, align(center, body)) } // its caption
    fitted-table(node, again)
  }
  else if tag == "ul" { list(..parts) }
  else if tag == "ol" {
    let start = if get("start").match(regex("^[0-9]+$")) == none { 1 } else { int(node.start) }
    let sign = if get("type") in ("A", "a", "I", "i") { node.type } else { "1" }
    enum(numbering: sign + ".", start: start, ..parts)
  }
  else if tag == "pointer" {
    let words = if parts.len() > 0 { body } else { [Answer] }
    let page = context counter(page).at(anchor("answer")).first()
    let line = text(9pt, muted)[#words → #get("data-number") (p.~#page)]
    [#block(above: 0.6em, width: 100%, align(right, link(anchor("answer"), line)))#anchor("asked")]
  }
  else if tag == "answer" {
    let page = context counter(page).at(anchor("asked")).first()
    let number = link(anchor("asked"))[*#get("data-number")* #text(8.5pt, muted)[(p.~#page)]]
    set text(10pt)
    set enum(indent: 0em)
    [#block(grid(columns: (4.6em, 1fr), number, body))#anchor("answer")]
  }
  else if tag == "optional" {
    block(stroke: (left: 1pt + silver), outset: (left: 9pt), above: 1.6em, width: 100%, {
      block(sticky: true, text(9pt, muted, smallcaps[Optional]))
      show heading: set block(above: 1em)
      body
    })
  }
  else if tag in ("summary", "alert") {
    block(body, fill: accent.lighten(95%), inset: 9pt, radius: 2pt, width: 100%, spacing: 1.4em)
  }
  else if tag == "whole" {
    v(1.8em, weak: true)
    layout(_ => { // A question stays on one page, if it fits on one.
      let is-long = measure(block(body, width: column)).height > 24cm
      block(body, width: 100%, breakable: is-long)
    })
  }
  else if tag == "room" { v(float(get("data-number")) * 1cm) }
  else if tag == "blank" {
    box(width: float(get("data-number")) * 1cm, height: 1.5em, stroke: (bottom: 0.5pt))
  }
  else if tag == "predict" { block(body, width: 100%, sticky: true) }
  else if tag == "a" and get("href").starts-with(regex("https?:|mailto:")) {
    link(node.href, text(accent, body))
  }
  else if tag in ("strong", "b", "th", "dt") { strong(body) }
  else if tag in ("em", "i", "cite", "var") { emph(body) }
  else if tag in ("del", "s", "strike") { strike(body) }
  else if tag in ("u", "ins") { underline(body) }
  else if tag == "mark" { highlight(body) }
  else if tag == "sub" { sub(body) }
  else if tag == "sup" { super(body) }
  else if tag == "br" { linebreak() }
  else if tag == "hr" { line(length: 100%, stroke: 0.4pt + silver) }
  else if tag == "center" { align(center, body) }
  else if tag in ("blockquote", "dd") { pad(left: 1.2em, body) }
  else if tag in ("p", "div", "glossary", "section") { parbreak() + body + parbreak() }
  else if tag.match(regex("^h[1-6]$")) != none {
    heading(level: calc.max(1, int(tag.at(1)) - lift), body)
  }
  else { body }
}

#if is-book {
  page(footer: none, align(center + horizon, {
    if notes.has_logo { picture((file: "logo"), height: 2.5cm, alt: notes.course) + v(1cm) }
    show title: set text(30pt, accent)
    title(notes.title)
    block(width: 80%, above: 1cm, text(13pt, notes.about))
    block(above: 1cm, text(14pt, notes.author))
  }))
  show outline.entry.where(level: 1): set block(above: 1.1em)
  show outline.entry.where(level: 1): set text(weight: "bold")
  outline(depth: 2)
  for (i, part) in notes.parts.enumerate() {
    for (j, chapter) in part.chapters.enumerate() {
      render(chapter, chapter: str(i) + "." + str(j), in-chapter: true)
    }
  }
  for glossary in notes.glossary { pagebreak(weak: true) + render(glossary, lift: 1) }
} else { render(notes.chapter) }
