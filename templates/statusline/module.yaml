summary: a footer with the model, context % and cost
order: 70
preset: default
files:
  - from: extensions/statusline.ts
