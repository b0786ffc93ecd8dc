summary: steps that hand their output on
order: 130
preset: default
needs: [team]
defaults:
  chains:
    - name: build
      description: Plan a change, make it, then judge it
      steps:
        - agent: worker
          model: strong
          tools: [read, grep, find, ls, read_git]
          prompt: "Read the code that this request touches and write a short plan, naming files and tests. Change nothing yet.\n\n$INPUT"
        - agent: worker
          model: cheap
          prompt: "Carry out this plan, run the tests, and say what you changed.\n\nRequest: $ORIGINAL\n\nPlan: $INPUT"
        - agent: verifier
          prompt: "Check this change against the request, and run the tests. Change nothing.\n\nRequest: $ORIGINAL\n\nChange: $INPUT"
files:
  - from: agents/chain.yaml.hbs
    to: .pi/agents/{{item.name}}-chain.yaml
    each: chains
