summary: the project's commands, as a slash command for you and typed tools for the model
order: 40
preset: default
files:
  - from: extensions/tools.ts.hbs
    to: .pi/extensions/{{name}}-tools.ts
