summary: a footer with the model, context %, cost, folder and branch
order: 70
preset: default
files:
  - from: extensions/statusline.ts
