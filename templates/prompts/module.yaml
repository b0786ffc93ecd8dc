summary: a recurring request, as a slash command
order: 80
preset: default
defaults:
  prompts:
    - name: review
      description: Review the uncommitted changes, or what you name
      body: |-
        Review ${@:-the uncommitted changes}. Change nothing.

        Read the code around each change and its callers. Look for wrong behaviour, inputs that are not handled,
        missing tests and breaks of the project's conventions.

        List what you find, worst first. For each, give the file and line, a case that goes wrong, and the fix.
        If you find nothing, say so.
files:
  - from: prompt.md.hbs
    to: .pi/prompts/{{item.name}}.md
    each: prompts
