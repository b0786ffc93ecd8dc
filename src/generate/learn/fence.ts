// The guard that the studying Pi runs under. It is this release's own copy, so no code of the project's runs.
import path from "node:path";
import fs from "fs-extra";
import { quote } from "../../guard/rules/glob.ts";
import { parseRules } from "../../guard/rules/parse-rules.ts";
import { RULES_FILE, type Rules } from "../../guard/rules/rules-format.ts";
import { placeAt } from "../../runtime/project/place.ts";
import { rulesReader } from "../../runtime/project/rules-reader.ts";
import { UserError } from "../../shared/errors.ts";
import { yamlValue } from "../../shared/input/yaml-value.ts";
import type { Answers } from "../answers/schema.ts";
import { loadCatalog } from "../modules/catalog.ts";
import { render } from "../render/render.ts";

const guardFiles = ({ guard }: Answers) =>
  render({ version: 1, modules: ["guard"], guard }, loadCatalog());

/** The rules that the answers give, with the closed paths of the project's own rules, and all outside the project closed too. */
export function studyRules(root: string, answers: Answers): Rules {
  const text = guardFiles(answers).find((file) => file.path === RULES_FILE)?.text ?? "";
  const defaults = parseRules(text, yamlValue);
  const own = fs.existsSync(path.join(root, RULES_FILE))
    ? rulesReader(root, yamlValue)()
    : defaults;
  if (own.problem) throw new UserError(own.problem);
  const inside = [...defaults.zeroAccessPaths, ...own.zeroAccessPaths].filter(
    (glob, at, all) => all.lastIndexOf(glob) === at && !/^![~/$]|^!.*\.\./.test(glob),
  );
  const top = `${path.parse(root).root.replace("\\", "/")}*`;
  return { ...defaults, zeroAccessPaths: [top, `!${quote(placeAt(root).root)}`, ...inside] };
}

/** Writes the guard into an empty folder, and gives its extension. The agent can only read, so only closed paths matter. */
export function writeGuard(folder: string, answers: Answers, { zeroAccessPaths }: Rules): string {
  for (const file of guardFiles(answers))
    fs.outputFileSync(path.join(folder, file.path), file.text);
  fs.outputJsonSync(path.join(folder, RULES_FILE), { zeroAccessPaths, readOnlyPaths: ["**"] });
  return path.join(folder, ".pi/extensions/damage-control.ts");
}
