// What a project is written in, and what it is built on.
import { groupBy } from "../../shared/group-by.ts";
import type { Answers } from "../answers/schema.ts";
import { type Code, codeOf, sizeOf } from "./code-size.ts";
import type { Found } from "./found.ts";
import type { Part } from "./parts.ts";
import type { ProjectFiles } from "./project-files.ts";

/** With less of the code, a language or a framework is not named. A manifest shows that a small one is meant. */
const LEAST_SHARE = { withManifest: 0.05, without: 0.15, framework: 0.15 };
/** A library's own site. */
const WEBSITE = /(^|\/)(www|site)$/;
const MOST_FRAMEWORKS = 3;

interface Language {
  name: string;
  share: number;
  source: string;
  part?: Part;
}

/** `files` lets it name the language of code that has no manifest. */
export function describeStack(
  parts: Part[],
  files: ProjectFiles,
): { stack?: Answers["stack"]; found: Found[] } {
  const languages = languagesOf(parts, files);
  if (languages.length === 0) return { found: [] };
  const framed = parts
    .filter(
      (part) =>
        part.framework &&
        !(WEBSITE.test(part.dir.folder) && part.share < 0.5) &&
        (part.share >= LEAST_SHARE.framework || part === languages[0]?.part),
    )
    .slice(0, MOST_FRAMEWORKS);
  const stack = {
    language: listed(languages.map(({ name }) => name)),
    framework: listed(framed.map((part) => part.framework)),
    packageManager: listed(languages.map(({ part }) => part?.packageManager)),
  };
  const row = (key: keyof typeof stack, from: { source: string }[]) => {
    const value = stack[key];
    const source = [...new Set(from.map((one) => one.source))].join(", ");
    return value ? [{ key: `stack.${key}`, value, source }] : [];
  };
  return {
    stack,
    found: [...row("language", languages), ...row("framework", framed)],
  };
}

/** The one with the most code comes first. */
function languagesOf(parts: Part[], files: ProjectFiles): Language[] {
  const code = codeOf(files);
  const total = sizeOf(code) + sizeOf(parts);
  const partsOf = groupBy(parts, ({ stack }) => stack.name);
  const codeOfStack = groupBy(code, ({ stack }) => stack);
  const all = [...new Set([...partsOf.keys(), ...codeOfStack.keys()])].flatMap((stack) => {
    const alike = partsOf.get(stack) ?? [];
    const own = codeOfStack.get(stack) ?? [];
    const [part] = alike;
    const [main, ...others] = byLanguage(own);
    const declared = alike.find(({ language }) => language === "TypeScript") ?? part;
    const name = main?.name ?? declared?.language;
    if (!name) return [];
    const share = total > 0 ? (sizeOf(own) + sizeOf(alike)) / total : 1;
    const source = part?.source ?? main?.source ?? "";
    // What is left of JavaScript in a project of TypeScript is not the language to write.
    const rest = others
      .filter((one) => one.name !== "JavaScript" && one.size > 1)
      .map((one) => ({ ...one, share: one.size / total }));
    return [{ name, share, source, part }, ...rest];
  });
  const isNamed = ({ share, part }: Language, at: number) =>
    at === 0 || share >= LEAST_SHARE[part ? "withManifest" : "without"];
  return all.sort((a, b) => b.share - a.share).filter(isNamed);
}

function byLanguage(code: Code[]): { name: string; size: number; source: string }[] {
  return [...groupBy(code, ({ language }) => language)]
    .filter(([name]) => name)
    .map(([name, all]) => ({ name, size: sizeOf(all), source: all[0]?.example ?? "" }))
    .sort((a, b) => b.size - a.size);
}

const listed = (names: (string | undefined)[]): string | undefined =>
  [...new Set(names.filter(Boolean))].join(" and ") || undefined;
