"""People's answers: from their files to a participant, an item and a value each.

1. `formats` opens a file and hands it to its program's reader: `tidy`, `survey`, `qualtrics`,
   `jspsych` or `pcibex`. A reader only turns rows into the answers of `raw`, and drops none.
2. `matcher` decides the rest for all formats alike, through `sentences`, `questions`,
   `participants` and `values`. Where two readings would give different results, it refuses.
3. `account` says what became of every row.
"""
