summary: /page drafts a message for whoever is on call
preset: default
commands: [page]
defaults:
  custom: { on-call: { channel: "#on-call" } }
files:
  - from: page.md.hbs
    to: .pi/prompts/page.md
