// What the ci module's template sees as `workflow`.

import { workflowName, workflowPath } from "../../shared/paths.ts";
import type { Answers } from "../answers/schema.ts";
import type { Surroundings } from "../project/surroundings.ts";

export function workflowValues({ ci }: Answers, surroundings?: Surroundings) {
  const { folder = "", dependency } = surroundings ?? {};
  return {
    path: workflowPath(folder),
    name: workflowName(folder),
    folder: literal(folder),
    source: ci?.source && literal(npmSpec(ci.source)),
    dependency: dependency && { ...dependency, folder: literal(dependency.folder) },
  };
}

/** GitHub evaluates `${{` even inside quotes. Only an expression can stand for those characters. */
const literal = (text: string): string => text.replaceAll("${{", () => `\${{ '\${{' }}`);

/** A source as npm must be given it. What is no URL is a path, so nothing is taken for a name in the registry. */
export function npmSpec(written: string): string {
  const source = written.trim();
  if (/^(ssh:\/\/|https?:\/\/[^#]+\.git(#|$))/i.test(source)) return `git+${source}`;
  if (/^([a-z+]+:\/\/|(github|gitlab|bitbucket):)/i.test(source)) return source;
  if (/^git@[^/:]+:/.test(source)) return `git+ssh://${source}`;
  const file = source.replace(/^file:/, "").replaceAll("\\", "/");
  return /^\.{0,2}\//.test(file) ? file : `./${file}`;
}
