summary: a procedure that the model loads when it matches
order: 90
preset: default
defaults:
  skills:
    - name: add-feature
      description: This project's steps for a new feature. Use when asked to add or extend behaviour.
      steps:
        - Find the closest existing feature, and follow its code and its tests.
        - Update any docs that the change makes untrue, then report what changed and what you ran.
files:
  - from: SKILL.md.hbs
    to: .pi/skills/{{item.name}}/SKILL.md
    each: skills
