// What a project is written in.
import type { Answers } from "../answers/schema.ts";
import type { Found } from "./found.ts";
import type { Part } from "./parts.ts";

export function describeStack(parts: Part[]): { stack?: Answers["stack"]; found: Found[] } {
  if (parts.length === 0) return { found: [] };
  const isTyped = parts.some((part) => part.language === "TypeScript");
  const languages = parts.map(({ language }) =>
    isTyped && language === "JavaScript" ? "TypeScript" : language,
  );
  const firsts = parts.filter(
    (part) => part === parts.find((one) => one.stack.name === part.stack.name),
  );
  const managers = firsts.flatMap((part) => part.packageManager ?? []);
  const language = unique(languages).join(" and ");
  const source = firsts.map((part) => part.source).join(", ");
  return {
    stack: { language, packageManager: managers.join(" and ") || undefined },
    found: [{ key: "stack.language", value: language, source }],
  };
}

const unique = (names: string[]): string[] => [...new Set(names)];
