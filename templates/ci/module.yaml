summary: a GitHub Actions workflow that audits the harness
order: 180
questions: [ci]
files:
  - from: harness.yml.hbs
    to: "{{workflow.path}}"
