# Run with /chain build <input>. Each step is a fresh agent, and the first failure stops the chain.
# $INPUT is the last step's answer (at first, what you typed). $ORIGINAL is always what you typed.
# A step may have its own `model` and `tools`, `verdict: true` to end in PASS or FAIL, and `approve: true` to ask you first.
build:
  description: Plan a change, make it, then judge it
  steps:
    - agent: worker
      model: strong
      tools: ["read", "grep", "find", "ls", "read_git"]
      prompt: "Read the code that this request touches and write a short plan, naming files and tests. Change nothing yet.\n\n$INPUT"
    - agent: worker
      model: cheap
      prompt: "Carry out this plan, run the tests, and say what you changed.\n\nRequest: $ORIGINAL\n\nPlan: $INPUT"
    - agent: verifier
      prompt: "Check this change against the request, and run the tests. Change nothing.\n\nRequest: $ORIGINAL\n\nChange: $INPUT"
