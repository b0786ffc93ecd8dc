summary: a procedure that the model loads when it matches
order: 90
preset: default
defaults:
  skills:
    - name: add-feature
      description: Add a feature to this project, test first. Use when asked to add or extend behaviour.
      steps:
        - Say in one sentence what a user will be able to do. Ask if the request leaves that open.
        - Find the closest existing feature, and read its code and its tests.
        - Write a test of the new behaviour, and see it fail.
        - Make the smallest change that passes it, in the style of the code around it.
        - Run the project's tests and linter, and fix what you broke.
        - Update any docs that the change makes untrue, then report what changed and what you ran.
files:
  - from: SKILL.md.hbs
    to: .pi/skills/{{item.name}}/SKILL.md
    each: skills
