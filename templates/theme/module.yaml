summary: a dark theme, from one accent colour
order: 100
preset: default
needs: [routing]
questions: [theme]
defaults:
  theme: { accent: "#6cb6ff" }
files:
  - from: dark.json.hbs
    to: .pi/themes/{{name}}-dark.json
