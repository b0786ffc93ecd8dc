summary: a GitHub Actions workflow that audits the harness
order: 180
files:
  - from: harness.yml.hbs
    to: .github/workflows/harness.yml
