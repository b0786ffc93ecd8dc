import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

/** The licences of the packages that went into a bundle, which ask to travel with their code. */
export function notices(inputs: string[]): string {
  const folders = new Set(
    inputs.flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
  );
  const entries = [...folders].sort().map((folder) => {
    const { name, version, license, author } = JSON.parse(
      readFileSync(path.join(folder, "package.json"), "utf8"),
    );
    const file = readdirSync(folder).find((candidate) => /^licen[sc]e/i.test(candidate));
    const text = file
      ? readFileSync(path.join(folder, file), "utf8").trim()
      : `By ${author?.name ?? author}.`;
    return `${name} ${version} (${license})\n\n${text}\n`;
  });
  return entries.join(`\n${"-".repeat(80)}\n\n`);
}
