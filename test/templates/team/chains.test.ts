import { expect, test } from "vitest";
import { toChains } from "../../../src/runtime/team/chains.ts";
import { saysItFailed } from "../../../src/runtime/team/giving-up.ts";
import { verdict } from "./support.ts";

test.each([
  "FAIL",
  "**FAIL**\r\nThe schema is locked.",
  "FAIL: the build is broken",
  "FAIL - no such table",
  "FAIL: package.json has no test script, so I changed nothing.",
  "FAIL — parseArgs has no such option",
  "FAIL (no network)",
  "FAIL I could not do it",
  "Failed: no network",
  "FAIL src/sum.test.ts is still there. I could not complete the task.",
  "`FAIL`\nNo network.",
  "```\nFAIL\n```\nNo network.",
  "I looked at it.\n\n## Verdict: FAIL",
  "Status: failed",
  "I gave up",
  "I gave up: the tests still fail.",
  "I tried three ways.\nNone worked, so I’m giving up.",
  "Sorry, I could not complete the task.",
  verdict("FAIL"),
])("%j is a step's failure", (answer) => expect(saysItFailed(answer)).toBe(true));

test.each([
  "The failing test passes now.",
  "Two tests FAIL before the change, and none after.",
  "FAIL src/sum.test.ts was the cause. It is fixed.",
  "FAIL: test_sum (tests.Sum)\nThat is the one to fix.",
  "FAILED tests/test_a.py::test_b is what I saw",
  "The output was:\n```\nFAIL\n```",
  "It printed\nFAIL\nand I fixed that.",
  "Done. It prints:\n> FAIL",
  'It now logs "I gave up." after three tries.',
  "I gave up on the regex and wrote a parser.",
  "Failures are logged now.",
  "Failed logins are counted now.",
  "FAIL-fast is on now.",
  "Passed: 12\nFailed: 0",
  "I could not find any other caller.",
  verdict("PASS"),
])("%j is no failure", (answer) => expect(saysItFailed(answer)).toBe(false));

test.each([
  [{ aprove: true }, "Did you mean approve?"],
  [{ tool: "read" }, "Did you mean tools?"],
  [{ tools: 3 }, "Step 1 of c: tools must be a list"],
  [{ verdict: "yes" }, "verdict must be true or false"],
  [{ approve: "yes" }, "approve must be true or false"],
  [{ prompt: "TODO(harness): write it" }, "needs a prompt"],
  [{ agent: null }, "needs an agent"],
])("a step with %j is refused", (change, message) => {
  expect(() => toChains({ c: { steps: [{ agent: "worker", prompt: "go", ...change }] } })).toThrow(
    message,
  );
});
