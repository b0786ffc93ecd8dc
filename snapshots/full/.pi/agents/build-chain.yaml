# Run with /chain build <input>. Each step is a fresh agent, and the first failure stops the chain.
# $INPUT is the last step's answer (at first, what you typed). $ORIGINAL is always what you typed.
# Add `approve: true` to a step to be asked before it starts.
build:
  description: Plan a change, make it, then review it
  steps:
    - agent: worker
      prompt: "Read the code that this request touches and write a short plan, naming files and tests. Change nothing yet.\n\n$INPUT"
    - agent: worker
      prompt: "Carry out this plan, run the tests, and say what you changed.\n\nRequest: $ORIGINAL\n\nPlan: $INPUT"
    - agent: worker
      prompt: "Check this change against the request. Fix what is wrong, run the tests, and say what is left.\n\nRequest: $ORIGINAL\n\nChange: $INPUT"
