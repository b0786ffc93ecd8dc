import { type DocumentOptions, stringify, type ToStringOptions } from "yaml";
import { precompiled } from "../precompiled.ts";
import type { AnswerFields, Answers } from "./schema.ts";

const HEADER = `# The answers that this harness is made from. Edit them, then run \`npx create-harness update\`.
# JSON Schema: schemas/answers.schema.json in the create-harness package.
`;

/** Shown as a comment in place of a key that has no answer. */
const EXAMPLES: AnswerFields = {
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

const STYLE: DocumentOptions & ToStringOptions & { aliasDuplicateObjects: boolean } = {
  lineWidth: 0,
  doubleQuotedAsJSON: true,
  aliasDuplicateObjects: false,
};

/** The text of a new `.pi/harness.yaml`: each key under a comment that says what it is for. */
export function formatAnswers(answers: Answers): string {
  const sections = Object.entries(precompiled().answerKeys).flatMap(([name, purpose]) => {
    const key = name as keyof AnswerFields;
    const comment = `# ${purpose}\n`;
    if (answers[key] !== undefined) return comment + section({ [key]: answers[key] });
    return key in EXAMPLES
      ? comment + section({ [key]: EXAMPLES[key] }).replace(/^(?=.)/gm, "# ")
      : [];
  });
  return [`${HEADER}version: ${answers.version}\n`, ...sections].join("\n");
}

/** Text with odd spacing or control characters is quoted: a block scalar cannot hold all of it unchanged. */
function section(value: object): string {
  const odd = /\\[^n"\\]|(^|"|\\n) |"\\n|\\n\\n"| \\n|[\u007f-\u009f\u2028\u2029\ufeff]/.test(
    JSON.stringify(value),
  );
  return stringify(
    value,
    odd ? { ...STYLE, defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" } : STYLE,
  );
}
