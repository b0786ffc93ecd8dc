import type { Catalog } from "../../generate/modules/catalog.ts";
import { paint, printable } from "./style.ts";

export function modulesText({ modules }: Catalog, installed: string[]): string {
  const width = Math.max(...modules.map((module) => module.name.length));
  return modules
    .map(({ name, summary }) => {
      const state = installed.includes(name)
        ? paint("green", "installed")
        : paint("dim", "available");
      return `${name.padEnd(width)}  ${state}  ${printable(summary)}`;
    })
    .join("\n");
}
