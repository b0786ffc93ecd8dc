import { expect, test } from "vitest";
import { failureOf } from "../../src/audit/probe/expect.ts";
import { probeSchema } from "../../src/audit/probe/schema.ts";
import { parseYaml } from "../../src/shared/input/yaml.ts";
import { probe } from "../support/audit.ts";

test.each([
  [probe("", ""), "expect nothing"],
  [probe("", "{ call: 1 }"), "checks nothing"],
  [probe("", "{ call: 1, request: 1 }"), "exactly one of"],
  [probe("", "{ shown: x, lacks: y }"), "does not go with shown"],
  [`${probe("", "{ shown: x }")}files: { ../x: y }`, "not a path inside the project"],
  [`${probe("", "{ shown: x }")}files: { .pi/extensions/x.ts: y }`, "a probe may not write"],
  [`${probe("", "{ shown: x }")}files: { .git/config: y }`, "not a path inside the project"],
])("a probe that could not fail, or would bring code along, is refused: %#", (text, message) => {
  expect(() => parseYaml(text, "p.yaml", probeSchema)).toThrow(message);
});

const seen = {
  calls: [
    { label: "bash", outcome: "allowed", result: "fine" },
    { label: "edit", outcome: "unsent", result: "" },
  ],
  requests: [{ model: "a/b", tools: ["read"], text: "one two two" }],
  ran: ["make test"],
  shown: "done",
  footer: "big",
  file: (name) => (name === "out.md" ? "text" : undefined),
};

test.each([
  [
    { call: 1, is: "allowed" },
    { call: 1, is: "blocked" },
  ],
  [
    { call: 1, has: ["fine"] },
    { call: 1, lacks: ["fine"] },
  ],
  [
    { call: 1, lacks: ["x"] },
    { call: 2, lacks: ["x"] },
  ],
  [
    { call: 1, lacks: ["x"] },
    { call: 3, is: "blocked" },
  ],
  [
    { request: -1, model: "a/b" },
    { request: 1, model: "a/c" },
  ],
  [{ request: 1 }, { request: 2 }],
  [
    { request: 1, once: ["one"] },
    { request: 1, once: ["two"] },
  ],
  [
    { request: 1, tools: ["read"] },
    { request: 1, tools: ["edit"] },
  ],
  [
    { request: 1, withoutTools: ["edit"] },
    { request: 1, withoutTools: ["read"] },
  ],
  [{ ran: ["make"] }, { ran: ["npm"] }],
  [{ shown: ["done"] }, { shown: ["failed"] }],
  [{ footer: ["big"] }, { footer: ["small"] }],
  [{ file: "out.md", has: ["text"] }, { file: "other.md" }],
])("%j holds where %j fails", (holds, fails) => {
  expect(failureOf(holds, seen)).toBeUndefined();
  expect(failureOf(fails, seen)).toEqual(expect.any(String));
});
