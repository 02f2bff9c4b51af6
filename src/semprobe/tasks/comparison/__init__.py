"""The steps of `semprobe compare`: the design, people's answers, and the measures."""
