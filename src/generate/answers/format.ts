import { type DocumentOptions, stringify, type ToStringOptions } from "yaml";
import { precompiled } from "../precompiled.ts";
import type { AnswerFields, Answers } from "./schema.ts";

const HEADER = `# The answers that this harness is made from. Edit them, then run \`npx create-harness update\`.
# JSON Schema: schemas/answers.schema.json in the create-harness package.
`;

/** Shown as a comment in place of a key that has no answer. Each gives a shape, and claims nothing of the project. */
const EXAMPLES: Record<string, string> = {
  commands: "{ test: a command }",
  conventions: "[A rule in one sentence.]",
  routing: "{ strong: provider/id, cheap: provider/id }",
  guard: "{ readOnly: [a/path] }",
  tools: "{ views: { a-name: a command } }",
  done: "{ checks: [test] }",
  prompts: "[{ name: a-name, body: A request. }]",
  skills: "[{ name: a-name, description: When to use it., steps: [A step.] }]",
  theme: '{ accent: "#e0a458" }',
  verifier: "{ claims: [A claim.] }",
  chains: "[{ name: a-name, steps: [{ agent: worker, prompt: $INPUT }] }]",
  audit: "{ ignore: [a/path] }",
} satisfies Partial<Record<keyof AnswerFields, string>>;

const STYLE: DocumentOptions & ToStringOptions & { aliasDuplicateObjects: boolean } = {
  lineWidth: 0,
  doubleQuotedAsJSON: true,
  aliasDuplicateObjects: false,
};

/** Empty for a key that has none. */
export const exampleOf = (key: string): string =>
  key in EXAMPLES ? `# ${key}: ${EXAMPLES[key]}\n` : "";

/** For each key, in the file's order, the comment that says what it is for. */
export const keyComments = (): [key: string, comment: string][] =>
  Object.entries(precompiled().answerKeys).map(([key, purpose]) => [key, `# ${purpose}\n`]);

/** The text of a new `.pi/harness.yaml`: each key under its comment. */
export function formatAnswers(answers: Answers): string {
  const sections = keyComments().flatMap(([key, comment]) => {
    const value = answers[key as keyof AnswerFields];
    const body = value === undefined ? exampleOf(key) : section({ [key]: value });
    return body ? comment + body : [];
  });
  return [`${HEADER}version: ${answers.version}\n`, ...sections].join("\n");
}

/** Text with odd spacing or control characters is quoted: a block scalar cannot hold all of it unchanged. */
export function section(value: object): string {
  const odd = /\\[^n"\\]|(^|"|\\n) |"\\n|\\n\\n"| \\n|[\u007f-\u009f\u2028\u2029\ufeff]/.test(
    JSON.stringify(value),
  );
  return stringify(
    value,
    odd ? { ...STYLE, defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN" } : STYLE,
  );
}
