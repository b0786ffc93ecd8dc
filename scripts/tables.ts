// Fills the places in docs/ that are marked `<!-- table: name -->` from the schemas and the manifests.
import { readdirSync, readFileSync } from "node:fs";
import * as z from "zod";
import { FINDING_CODES, WARNING_CODES } from "../src/audit/codes.ts";
import { probeSchema } from "../src/audit/probe/schema.ts";
import { answersSchema } from "../src/generate/answers/schema.ts";
import { loadCatalog } from "../src/generate/modules/catalog.ts";
import { manifestSchema } from "../src/generate/modules/manifest.ts";
import { targetOf } from "../src/generate/modules/manifest-values.ts";
import { inPackage } from "../src/shared/package.ts";

type JsonSchema = z.core.JSONSchema.JSONSchema;

function table(head: string[], rows: string[][]): string {
  const cell = (text: string) =>
    text
      .replaceAll("|", "\\|")
      .replace(/`.*?`|[<*$]/g, (found) => (found.length > 1 ? found : `\\${found}`));
  return [head, head.map(() => "---"), ...rows]
    .map((row) => `| ${row.map(cell).join(" | ")} |`)
    .join("\n");
}

/** A row for each key, however deep. The keys under `except` are told of elsewhere. */
function keys(schema: z.ZodType, except: string[] = []): string {
  const rowsOf = ({ properties = {}, items, anyOf = [] }: JsonSchema, at: string): string[][] => {
    const map = at.endsWith("[]") && anyOf.find((form) => form.properties);
    if (map) return rowsOf(map, at);
    if (items) return rowsOf(items as JsonSchema, `${at}[]`);
    return Object.entries(properties as Record<string, JsonSchema>).flatMap(([name, inner]) => {
      const key = at ? `${at}.${name}` : name;
      return [
        [`\`${key}\``, inner.description ?? ""],
        ...(except.includes(name) ? [] : rowsOf(inner, key)),
      ];
    });
  };
  return table(["key", "meaning"], rowsOf(z.toJSONSchema(schema, { io: "input" }), ""));
}

function modules(): string {
  const rows = loadCatalog().modules.map(
    ({ name, summary, preset, needs, files, commands, tools }) => {
      const paths = files.map((file) =>
        targetOf(file)
          .replace("{{workflow.path}}", ".github/workflows/harness.yml")
          .replace(/\{\{#if.*\{\{\/if\}\}/, "")
          .replace(/\{\{.*?\}\}/, "<name>")
          .replace(".pi/", ""),
      );
      const code = (names: string[]) => names.map((text) => `\`${text}\``).join(", ");
      return [
        name,
        summary,
        preset,
        needs.join(", "),
        code(paths),
        code([...commands.map((command) => `/${command}`), ...tools]),
      ];
    },
  );
  return table(["module", "does", "preset", "needs", "files", "commands and tools"], rows);
}

const codes = (meanings: Record<string, string>): string =>
  table(
    ["code", "meaning"],
    Object.entries(meanings).map(([code, meaning]) => [`\`${code}\``, meaning]),
  );

const TABLES: Record<string, () => string> = {
  answers: () => keys(answersSchema),
  probe: () => keys(probeSchema, ["calls"]),
  manifest: () => keys(manifestSchema, ["defaults"]),
  modules,
  findings: () => codes(FINDING_CODES),
  warnings: () => codes(WARNING_CODES),
};

export function pages(): [path: string, text: string][] {
  return readdirSync(inPackage("docs"))
    .filter((name) => name.endsWith(".md"))
    .flatMap((name): [string, string][] => {
      const text = readFileSync(inPackage(`docs/${name}`), "utf8");
      const filled = text.replace(
        /(<!-- table: (\w+) -->\n)[\s\S]*?(?=<!-- end -->)/g,
        (_all, mark, id) => `${mark}${TABLES[id]?.()}\n`,
      );
      return text.includes("<!-- table:") ? [[`docs/${name}`, filled]] : [];
    });
}
