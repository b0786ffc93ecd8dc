import type { AnswerFields } from "../answers/schema.ts";

/** What releases up to 0.2 wrote as a comment in place of a key that had no answer. */
export const EARLIER_EXAMPLES: AnswerFields = {
  commands: { test: "make test", lint: "make lint" },
  conventions: ["A rule in one sentence."],
  routing: { strong: "provider/id", cheap: "provider/id" },
  guard: { noDelete: ["data/*.db"], readOnly: ["vendor/"], noAccess: ["secrets/"] },
  tools: {
    views: { todos: "git grep -n TODO" },
    actions: [
      {
        name: "blame",
        description: "Who changed a file",
        parameters: { file: "string" },
        run: "git blame -- {file}",
      },
    ],
  },
  done: { checks: ["lint", "test"], retries: 2 },
  prompts: [{ name: "explain", description: "Explain some code", body: "Explain $ARGUMENTS" }],
  skills: [{ name: "release", description: "Use to cut a release", steps: ["Run the tests."] }],
  theme: { accent: "#e0a458" },
  verifier: { claims: ["Something that can be checked."] },
  chains: [{ name: "survey", steps: [{ agent: "worker", prompt: "Look into $INPUT" }] }],
  audit: { ignore: [".pi/notes/**"] },
};
