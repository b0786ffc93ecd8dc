import { ROUTING, startPi } from "../../support/pi.ts";
import { harness } from "../../support/project.ts";

export const DRAFT = {
  intent: "Greet people",
  scope: ["src/", "tests/"],
  criteria: [{ claim: "There is a greeting", check: "test -f src/hello.txt" }],
};

export const write = (path, content = "x") => ({ call: "write", args: { path, content } });
export const drafting = (draft = DRAFT) => [
  { call: "spec", args: { request: "Say hello" } },
  { say: JSON.stringify(draft) },
];
export const withSpecs = (files = {}, modules = []) =>
  harness({ modules: ["routing", "spec", ...modules], routing: ROUTING }, files);
export const stored = (number = 1, draft = DRAFT) => ({
  [`.pi/spec/spec-00${number}.json`]: JSON.stringify({ version: 1, number, ...draft, debt: [] }),
});

export async function working(app = withSpecs(stored()), options = {}) {
  const { pi, model } = await startPi(app, options);
  /** One prompt, with the model's replies and the user's answers. */
  const turn = (replies, answers = []) => {
    model.script(...replies);
    return pi.prompt("go", answers);
  };
  const memory = () =>
    app
      .read(".pi/spec/memory.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  return {
    app,
    pi,
    model,
    turn,
    memory,
    events: () => memory().map(({ type, kind }) => [type, kind].filter(Boolean).join(" ")),
  };
}
