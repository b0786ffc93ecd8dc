// Takes the shapes of well-known tokens from secretlint's rules, and writes them where the runtime imports them.
// Git ignores the result, so a newer secretlint brings its new shapes with the next build.
import { readFileSync, writeFileSync } from "node:fs";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { attempt } from "../src/shared/disk.ts";
import { notices } from "./notices.ts";

const TARGET = "src/guard/masks/token-shapes.generated.ts";
const PACKAGE = "node_modules/@secretlint/secretlint-rule-preset-recommend/package.json";

/** `secrets.ts` finds these in more forms: an address of any scheme, and a key that is cut off. */
const NOT_TOKENS = /^(basicauth|database-connection-string|privatekey|filter-comments)$/;
/** A token's pattern starts with its prefix, after a word's boundary. Others look for a setting's name. */
const TOKEN = /^(?:\(\?<!\\p\{L\}\)|\\b)?((?:\((?:\?:|\?<\w+>)?)?\w.*)$/;

const SPELLINGS: Record<string, string> = {
  aws: "AWS",
  github: "GitHub",
  gitlab: "GitLab",
  openai: "OpenAI",
  npm: "npm",
};

interface Rule {
  meta: { id: string };
  create(context: object, options: object): { file(source: object): void };
}

/** A rule exports no pattern. So it is given a text that notes what it is searched with. */
function patternsOf(rule: Rule): RegExp[] {
  const patterns: RegExp[] = [];
  const matchAll = (pattern: RegExp) => {
    patterns.push(pattern);
    return [];
  };
  rule
    .create({ createTranslator: () => String }, { enableIDScanRule: true })
    .file({ content: { matchAll }, filePath: "/a.txt", ext: ".txt" });
  return patterns;
}

const shapes = (rules as unknown as Rule[]).flatMap((rule) => {
  const id = rule.meta.id.replace(/.*rule-/, "");
  if (NOT_TOKENS.test(id)) return [];
  const issuer = SPELLINGS[id] ?? id.replace(/^./, (first) => first.toUpperCase());
  return patternsOf(rule).flatMap(({ source }) => {
    const token = TOKEN.exec(source)?.[1]?.replace(/\((?:\?<\w+>|(?!\?))/g, "(?:");
    return token ? `  [${JSON.stringify(issuer)}, /${token}/],\n` : [];
  });
});

const text = `/*
The shapes of well-known tokens, each with who issues it. They are from:

${notices([PACKAGE])}*/
export const TOKEN_SHAPES: [string, RegExp][] = [
${shapes.join("")}];
`;
// Tests that are running may be reading it.
if (attempt(() => readFileSync(TARGET, "utf8")) !== text) writeFileSync(TARGET, text);
