project:
  type: book
  output-dir: _site
  execute-dir: project

book:
  title: Events and Kinds
  subtitle: What people and language models make of meaning, reproduced from the raw data
  author: The Events and Kinds contributors
  search: true
  page-footer: >-
    Prose: CC BY 4.0. Code: MIT. The original stimuli and data belong to their authors.
  chapters:
    - index.qmd
    - part: Events
      chapters:
        - chapters/telicity.qmd
        - chapters/telicity-methods.qmd
        - chapters/telicity-results.qmd
        - chapters/telicity-rerun.qmd
        - chapters/telicity-causal.qmd
    - part: Kinds
      chapters:
        - chapters/generics.qmd
        - chapters/generics-people.qmd
        - chapters/generics-models.qmd
        - chapters/generics-embeddings.qmd
        - chapters/generics-prompted.qmd
    - part: Events and kinds
      chapters:
        - chapters/together.qmd
    - part: The record
      chapters:
        - chapters/reproduction.qmd
        - chapters/provenance.qmd
        - chapters/references.qmd

bibliography: references.bib
lang: en-GB
filters: [chapters/_no-cell-ids.lua]

# No freeze: it watches a chapter's text, not the store that the chapter reads.
execute:
  echo: false
  warning: false
  freeze: false
  daemon: false

format:
  html:
    theme: [default, book.scss]
    html-math-method: mathml  # MathJax would come from another host
    tbl-colwidths: false
    code-overflow: wrap
