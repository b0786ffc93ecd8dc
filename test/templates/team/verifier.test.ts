import { expect, test } from "vitest";
import { parseVerdict } from "../../../src/runtime/team/verdict.ts";
import { verdict } from "./support.ts";

const criteria = [{ claim: "c", pass: true, evidence: "e" }];

test.each([
  ["a PASS with evidence", verdict("PASS"), "PASS"],
  ["a PASS in a code fence", `I ran f({}).\n\`\`\`json\n${verdict("PASS")}\n\`\`\``, "PASS"],
  ["a FAIL whose criteria all passed", verdict("FAIL", true), "FAIL"],
  ["prose", "PASS, it all works", "FAIL"],
  ["a lone brace", "}", "FAIL"],
  ["a PASS with no criteria", '{"verdict":"PASS","criteria":[],"feedback":""}', "FAIL"],
  ["a PASS with a failed criterion", verdict("PASS", false), "FAIL"],
  ["a PASS without evidence", verdict("PASS").replace("3 rows", " "), "FAIL"],
  ["a criterion that passes in quotes", verdict("PASS").replace("true", '"false"'), "FAIL"],
  ["another word", JSON.stringify({ verdict: "OK", criteria }), "FAIL"],
  ["two verdicts", `${verdict("PASS")}\n${verdict("FAIL")}`, "FAIL"],
])("%s is read rightly", (_, answer, expected) => {
  expect(parseVerdict(answer).verdict).toBe(expected);
});
