summary: steps that hand their output on
order: 130
preset: default
needs: [team]
defaults:
  chains:
    - name: build
      description: Plan a change, make it, then review it
      steps:
        - agent: worker
          prompt: "Read the code that this request touches and write a short plan, naming files and tests. Change nothing yet.\n\n$INPUT"
        - agent: worker
          prompt: "Carry out this plan, run the tests, and say what you changed.\n\nRequest: $ORIGINAL\n\nPlan: $INPUT"
        - agent: worker
          prompt: "Check this change against the request. Fix what is wrong, run the tests, and say what is left.\n\nRequest: $ORIGINAL\n\nChange: $INPUT"
files:
  - from: agents/chain.yaml.hbs
    to: .pi/agents/{{item.name}}-chain.yaml
    each: chains
