import { NODE_LOCK_FILES, pinnedManager } from "../../project/node.ts";
import { firstOf, type Place, type Stack } from "./stack.ts";

const RUNNERS: Record<string, string> = {
  npm: "npx",
  pnpm: "pnpm exec",
  yarn: "yarn",
  bun: "bunx",
};

function nodeManager(place: Place): string {
  const managerIn = (one: Place) =>
    pinnedManager(one.manifest("package.json")("packageManager")) ??
    one.byFile({ ...NODE_LOCK_FILES, "pnpm-workspace.yaml": "pnpm" });
  return place.andRoot().map(managerIn).find(Boolean) ?? "npm";
}

export function node(place: Place): Stack {
  const get = place.manifest("package.json");
  const packageManager = nodeManager(place);
  const runner = RUNNERS[packageManager];
  const uses = (name: string) => get(`devDependencies.${name}`) ?? get(`dependencies.${name}`);
  // With references, plain tsc checks nothing. It cannot read Vue's and Svelte's files.
  const tscIsEnough =
    place.has("tsconfig.json") &&
    !place.text("tsconfig.json").includes('"references"') &&
    !["vue", "svelte", "astro"].some(uses);
  return {
    language: place.has("tsconfig.json") || uses("typescript") ? "TypeScript" : "JavaScript",
    name: String(get("name") ?? "").replace(/^@.*\//, ""),
    description: get("description"),
    packageManager,
    runner,
    defaults: {
      test: firstOf([uses("vitest"), `${runner} vitest run`], [uses("jest"), `${runner} jest`]),
      typecheck: firstOf([uses("typescript") && tscIsEnough, `${runner} tsc --noEmit`]),
    },
  };
}

export function deno(place: Place): Stack {
  const get = place.manifest(place.has("deno.json") ? "deno.json" : "deno.jsonc");
  return {
    language: "TypeScript",
    name: String(get("name") ?? "").replace(/^@.*\//, ""),
    packageManager: "deno",
    defaults: {
      test: firstOf([place.holds(/(^|[._])test\.[mjt]+sx?$/), "deno test"]),
      lint: "deno lint",
      format: "deno fmt",
    },
  };
}
