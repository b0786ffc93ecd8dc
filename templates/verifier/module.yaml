summary: a read-only child that tests each claim of "done"
order: 120
preset: default
needs: [team]
files:
  - from: agents/verifier.md.hbs
