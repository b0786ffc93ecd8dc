summary: a strong model for judgment, a cheap one for sweeps
order: 20
preset: minimal
questions: [routing]
files:
  - from: settings.json.hbs
    shared: true
