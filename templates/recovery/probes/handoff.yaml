version: 1
name: Compaction yields a handoff with the facts from git and the log, and /recover goes back with one.
covers: [.pi/extensions/recovery.ts]
needs: [.pi/damage-control-rules.yaml]
alone: true
git: true
files: { probe.txt: "before\n" }
settings: { compaction: { keepRecentTokens: 1 } }
steps:
  - prompt: Look for the probe's bug.
    files: { probe.txt: "the probe's change\n" }
    model: [{ call: bash, args: { command: make probe } }, { say: A dead end of the probe. }]
  - prompt: /recover 1
    model:
      - say: "## Last known good behavior\nIt built.\n## Hypothesis rejected\n- The cache\n## Next smallest safe step\nLog it."
  - prompt: Go on.
    model: [{ call: search_sessions, args: { words: make probe } }]
    expect:
      - { request: 1, has: The cache, lacks: A dead end of the probe. }
      - { call: 1, has: bash make probe }
  - prompt: /compact
    model:
      - say: "## Last known good behavior\nIt built.\n## Hypothesis rejected\nNone\n## Next smallest safe step\nAsk."
  - prompt: And on.
    expect:
      [
        {
          request: 1,
          has: [Current diff, the probe's change, Last command run, make probe, The cache, Ask.],
        },
      ]
