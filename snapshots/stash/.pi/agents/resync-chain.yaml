# Run with /chain resync <input>. Each step is a fresh agent, and the first failure stops the chain.
# $INPUT is the last step's answer (at first, what you typed). $ORIGINAL is always what you typed.
# A step may have its own `model` and `tools`, `verdict: true` to end in PASS or FAIL, and `approve: true` to ask you first.
resync:
  description: Audit the import URLs, sync them for the first time, and verify the rows
  steps:
    - agent: worker
      prompt: "Audit these import URLs. Say which serve RSS or Atom, and why the others fail: $INPUT"
    - agent: worker
      prompt: "Add each working feed with `python -m stash add URL` and sync it. Report ids and counts. The audit: $INPUT"
    - agent: verifier
      prompt: "Verify the first sync of $ORIGINAL against stash.db. The report: $INPUT"
