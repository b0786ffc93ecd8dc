import { asRecord, asTexts } from "../../../shared/narrow.ts";
import { NODE_LOCK_FILES, pinnedManager } from "../../project/node.ts";
import type { Directory } from "../directory.ts";
import {
  callsOf,
  firstOf,
  frameworkOf,
  type Manifest,
  type Stack,
  shellPath,
  taskTable,
} from "./stack.ts";

const RUNNERS: Record<string, string> = {
  npm: "npx",
  pnpm: "pnpm exec",
  yarn: "yarn",
  bun: "bunx",
};

const WORKSPACE_LISTS = [
  ["pnpm-workspace.yaml", "packages"],
  ["package.json", "workspaces"],
  ["package.json", "workspaces.packages"],
  ["lerna.json", "packages"],
  ["deno.json", "workspace"],
  ["deno.jsonc", "workspace"],
] as const;

const FRAMEWORKS = {
  next: "Next.js",
  nuxt: "Nuxt",
  "@sveltejs/kit": "SvelteKit",
  astro: "Astro",
  "@remix-run/react": "Remix",
  "@nestjs/core": "NestJS",
  "@adonisjs/core": "AdonisJS",
  expo: "Expo",
  "react-native": "React Native",
  "@angular/core": "Angular",
  vue: "Vue",
  svelte: "Svelte",
  "solid-js": "Solid",
  react: "React",
  fastify: "Fastify",
  hono: "Hono",
  express: "Express",
};

/** Apps list these as tools for development, since they compile them in. This file shows such an app. */
const COMPILED_IN: Record<string, string> = {
  nuxt: "nuxt.config.ts",
  "@sveltejs/kit": "src/app.html",
  astro: "astro.config.mjs",
};

export const javascript: Stack = {
  name: "js",
  markers: [/^deno\.lock$/, /^package\.json$/, /^deno\.jsonc?$/],
  read: (dir) => (dir.has("deno.lock") || !dir.has("package.json") ? readDeno(dir) : readNode(dir)),
  workspace: {
    members: (root) => WORKSPACE_LISTS.flatMap(([file, key]) => asTexts(root.data(file)(key))),
    marker: /^(package\.json|deno\.jsonc?)$/,
  },
  taskFiles: {
    // For pnpm, yarn and bun too.
    npm: { names: /^package\.json$/, read: taskTable("scripts", asTexts), passesArguments: true },
    deno: { names: /^deno\.jsonc?$/, read: taskTable("tasks", denoLines), passesArguments: true },
  },
  programs: {
    test: "vitest|jest|mocha|ava|tap|uvu|jasmine|karma|borp|(node|tsx)( \\S+)* --test|(bun|deno|ng|react-scripts|craco) test",
    lint: "eslint|oxlint|xo|standard|stylelint|biome (check|lint|ci)|(next|ng|deno) lint",
    typecheck: "(vue-)?tsc( \\S+)* --noEmit|svelte-check|(deno|astro) check",
    build: "(vite|next|nuxt|astro|ng) build",
    watchers: [
      "nodemon|chokidar|onchange|(tsx|vitest) watch|vitest dev|cypress open",
      "(vite|next|nuxt|astro|ng|webpack) (dev|serve)|vite$",
      "(tsc|vue-tsc|mocha|ava|rollup|webpack|vitest)( \\S+)* -w|(vitest|playwright)( \\S+)* --ui",
    ],
    writers: [
      "prettier( \\S+)* -[ls]?w[ls]?|(jest|vitest)( \\S+)* (-u|--update(Snapshot)?)|lint-staged|ultracite (fix|format)",
    ],
    formatters: ["oxfmt|deno fmt|vue-cli-service (format|lint)"],
    sideEffects: [
      "(npm|pnpm|yarn|bun)( -\\S+)* (i|ci|install|add|publish)|yarn$",
      "playwright( -\\S+)* (install|update|publish|push)|prisma (migrate (deploy|reset)|db push)",
      "(changeset|lerna|deno|jsr) publish|semantic-release|gh-pages",
    ],
    install: "(npm|pnpm|yarn|bun) (i|ci|install)|yarn",
    needRunner:
      "vitest|jest|mocha|eslint|biome|tsc|drizzle-kit|prisma|knex|sequelize(-cli)?|graphql-codegen|cross-env|dotenv|env-cmd|c8|nyc|ava|tsx|react-scripts|craco|node-pg-migrate|kysely",
    wrappers: [
      ["cross-env(-shell)?|c8|nyc", "-n -r --reporter"],
      ["env-cmd", "-e -f -v"],
      ["npx|bunx|pnpx|(npm|pnpm|yarn) (exec|dlx)", "-p --package"],
    ],
    narrowed: [/^(vitest|jest) .*\w\.[jt]sx?\b/],
  },
  testRunners: [
    {
      program: "vitest( run)?",
      valued:
        "-c --config -r --root --dir --project --reporter --environment --mode --pool --exclude",
      one: "-t {name}",
      folder: asFilter,
    },
    {
      program: "jest|(react-scripts|craco) test|node( \\S+)* \\S*/jest(\\.js)?",
      valued:
        "-c --config --env -w --maxWorkers --rootDir --testTimeout --selectProjects --projects",
      one: "-t {name}",
      folder: asFilter,
    },
    {
      program: "mocha",
      valued: "-r --require -R --reporter -t --timeout --config",
      one: "--fgrep {name}",
    },
    { program: "ava", one: "--match {name}" },
    {
      program: "(node|tsx)( \\S+)* --test",
      valued: "-r --require --import --loader --test-reporter --env-file",
      optionsFirst: true,
      one: "--test-name-pattern {name}",
    },
    {
      program: "bun test",
      valued: "--preload --timeout",
      one: "-t {name}",
      folder: (path) => shellPath(`./${path}/`),
    },
    { program: "deno test", valued: "-c --config", one: "--filter {name}", folder: asFilter },
  ],
  migrators: [
    {
      program: "drizzle-kit generate",
      valued: "--name --config --schema --out --dialect",
      replaced: "--name",
      naming: "--name {name}",
      usual: (dir) =>
        dir.names(/^drizzle\.config\./).length > 0 &&
        dir.hasFolderNamed("meta") &&
        "drizzle-kit generate",
    },
    { program: "drizzle-kit generate:\\w+", valued: "--config --schema --out" },
    {
      // Even with --create-only it applies earlier migrations, and may offer to reset the database.
      program: "prisma migrate dev",
      needsPerson: true,
      usual: (dir) => dir.hasFolder("prisma/migrations") && "prisma migrate dev",
    },
    {
      program: "knex( \\S+)* migrate:make",
      valued: "-x --knexfile --env --cwd --stub --migrations-directory",
      naming: "{name}",
      usual: (dir) => dir.names(/^knexfile\./).length > 0 && "knex migrate:make",
    },
    {
      program: "sequelize(-cli)? migration:(generate|create)",
      valued: "--name --config --migrations-path",
      replaced: "--name",
      naming: "--name {name}",
      usual: (dir) => dir.has(".sequelizerc") && "sequelize-cli migration:generate",
    },
    { program: "node-pg-migrate( \\S+)* create", valued: "-m -j -f", naming: "{name}" },
    { program: "kysely migrate[: ]make", naming: "{name}" },
    {
      program: "node ace make:migration",
      naming: "{name}",
      usual: (dir) =>
        dir.has("ace.js", "ace") &&
        dir.hasFolder("database/migrations") &&
        "node ace make:migration",
    },
    // These take a path, or ask about each rename.
    {
      program:
        "\\S*(typeorm|ts-node|mikro-orm)\\S*( \\S+)* migration:(generate|create)|payload migrate:create",
      needsPerson: true,
    },
  ],
  generators: [
    {
      program: "(graphql-codegen|gql-gen)",
      signature: /graphql-codegen|(^|\/)(gql|_*generated_*)\/(graphql|gql)\.tsx?$/m,
      usual: (dir) =>
        dir.names(/^codegen\.(ya?ml|[jt]s)$/).length > 0 &&
        dir.text("package.json").includes("@graphql-codegen/cli") &&
        "graphql-codegen",
    },
    { program: "prisma generate", signature: /generated by Prisma/i },
    { program: "openapi-typescript", signature: /by openapi-typescript(?!-)/ },
    { program: "openapi-ts", signature: /@hey-api\/openapi-ts/ },
    { program: "orval", signature: /by orval/ },
    { program: "relay-compiler", signature: /__generated__\/.*\.graphql\.[jt]s$/m },
    { program: "tsr generate", signature: /routeTree\.gen\./ },
    { program: "wrangler types", signature: /Generated by Wrangler/ },
    { program: "kysely-codegen", signature: /by kysely-codegen/ },
  ],
  files: {
    tests: /[._-](test|spec)\.[cm]?[jt]sx?$/,
    code: {
      TypeScript: ["ts", "cts", "mts", "tsx"],
      JavaScript: ["js", "cjs", "mjs", "jsx"],
      "": ["vue", "svelte", "astro"],
    },
    packages: ["package.json"],
    locks: [...Object.keys(NODE_LOCK_FILES), "npm-shrinkwrap.json", "deno.lock"],
    generated: ["*_pb.{js,ts,d.ts}", "*.gen.ts", "*.generated.{ts,tsx}"],
    migrations: ["{,c,m}{js,ts}"],
    migrationMarkers: [
      ["meta/_journal.json", "."],
      ["migration_lock.toml", "."],
    ],
    migrationText: /export (async )?(function|const) up\b|exports\.up\s*=/,
    besideMigrations: ["migration_lock.toml"],
  },
  reviewHints: [
    [/typescript/i, "An `any` or a cast that hides a wrong type, or a promise that nobody awaits."],
    [/javascript/i, "A promise that nobody awaits, or a value that may be undefined."],
  ],
};

/** With its final `/`, so that `src/auth` does not pick `src/author`. */
function asFilter(path: string): string {
  return shellPath(`${path}/`);
}

function nodeManager(dir: Directory): string {
  const managerIn = (one: Directory) =>
    pinnedManager(one.data("package.json")("packageManager")) ??
    one.byFile({ ...NODE_LOCK_FILES, "pnpm-workspace.yaml": "pnpm" });
  return dir.andRoot().map(managerIn).find(Boolean) ?? "npm";
}

function readNode(dir: Directory): Manifest {
  const get = dir.data("package.json");
  const packageManager = nodeManager(dir);
  const runner = RUNNERS[packageManager];
  const uses = (name: string) => get(`devDependencies.${name}`) ?? get(`dependencies.${name}`);
  const isApp = (name: string) => !get("peerDependencies") && dir.has(COMPILED_IN[name] ?? "");
  // What a workspace's root depends on serves its tests and examples.
  const isOnlyRoot =
    (get("workspaces") || dir.has("pnpm-workspace.yaml")) &&
    !["src", "app", "pages", "server"].some((folder) => dir.hasFolder(folder));
  const needs = (name: string) =>
    !isOnlyRoot && (get(`dependencies.${name}`) ?? (uses(name) && isApp(name)));
  // With references, plain tsc checks nothing. It cannot read Vue's and Svelte's files.
  const tscIsEnough =
    dir.has("tsconfig.json") &&
    !dir.text("tsconfig.json").includes('"references"') &&
    !["vue", "svelte", "astro"].some(uses);
  return {
    language: dir.has("tsconfig.json") || uses("typescript") ? "TypeScript" : "JavaScript",
    framework: frameworkOf(FRAMEWORKS, needs),
    name: String(get("name") ?? "").replace(/^@.*\//, ""),
    description: get("description"),
    packageManager,
    runner,
    taskCalls: { npm: `${packageManager} run` },
    defaults: {
      test: firstOf([uses("vitest"), `${runner} vitest run`], [uses("jest"), `${runner} jest`]),
      typecheck: firstOf([uses("typescript") && tscIsEnough, `${runner} tsc --noEmit`]),
    },
  };
}

function readDeno(dir: Directory): Manifest {
  const get = dir.data(dir.has("deno.json") ? "deno.json" : "deno.jsonc");
  return {
    language: "TypeScript",
    name: String(get("name") ?? "").replace(/^@.*\//, ""),
    packageManager: "deno",
    taskCalls: { deno: "deno task" },
    defaults: {
      test: firstOf([dir.holds(/(^|[._])test\.[mjt]+sx?$/), "deno test"]),
      lint: "deno lint",
      format: "deno fmt",
    },
  };
}

function denoLines(task: unknown): string[] {
  const { command, dependencies } = asRecord(task);
  return [...callsOf("deno task", dependencies), ...asTexts(command ?? task)];
}
