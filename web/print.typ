// A part's title page has room for its chapters, and not for their sections.
#state("outline-small-depth-state", none).update(1)

// A long table goes on over the page.
#show figure.where(kind: "quarto-float-tbl"): set block(breakable: true)
#show table: set text(size: 8pt, hyphenate: false)
#show table: set par(justify: false)
#set table(inset: (x: 4pt, y: 3.5pt), stroke: (_, y) => (bottom: if y == 0 { 0.6pt } else { 0.25pt + luma(200) }))
#show table.cell.where(y: 0): strong
#show figure.caption: set text(size: 9pt)

// The book's template leaves no room between paragraphs, nor therefore between these.
#show terms.item: it => block(breakable: false, spacing: 1em)[
  *#it.term* #block(inset: (left: 1.5em), above: 0.55em, it.description)
]
#show <refs>: set block(spacing: 1em)
