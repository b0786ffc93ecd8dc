import { expect, test } from "vitest";
import { parse } from "yaml";
import { detectGuarded } from "../../src/generate/detect/guarded.ts";
import { ProjectFiles } from "../../src/generate/detect/project-files.ts";
import { render } from "../../src/generate/render/render.ts";
import { judgeCommand } from "../../src/guard/judge/judge.ts";
import { matchPath } from "../../src/guard/rules/paths.ts";
import { RULES_FILE } from "../../src/guard/rules/rules-format.ts";
import { placeAt } from "../../src/runtime/project/place.ts";
import { rulesReader } from "../../src/runtime/project/rules-reader.ts";
import { catalog } from "../support/project.ts";
import { empty, repository, windows } from "./layout.ts";

async function detected(tracked, untracked = {}) {
  const app = await repository(tracked, untracked);
  const { guard = {}, found } = detectGuarded(new ProjectFiles(app.root));
  const place = placeAt(app.root, app.root, { HOME: app.home });
  const harness = render({ version: 1, name: "app", modules: ["guard"], guard }, catalog);
  app.write(RULES_FILE, harness.find((file) => file.path === RULES_FILE).text);
  const rules = rulesReader(app.root, parse)();
  return {
    guard,
    found,
    /** Which of these files a rule covers, as the guard itself matches them. */
    covered: (rule, files) =>
      files.filter((file) => matchPath(guard[rule] ?? [], app.at(file), place)),
    stopped: (commands) =>
      commands.filter((command) => judgeCommand(command, rules, place).decision !== "allow"),
  };
}

const SAVED = [
  ["plain", (text) => text],
  ["with a BOM and CRLF", windows],
];

test.each([
  [
    "Prisma",
    "packages/db/prisma/migrations/0_init/migration.sql",
    "packages/db/prisma/migrations/migration_lock.toml",
  ],
  [
    "Drizzle",
    "api/drizzle/0000_a.sql api/drizzle/meta/0000_snapshot.json",
    "api/drizzle/meta/_journal.json",
  ],
  ["Rails", "db/migrate/20240101000000_a.rb db/post_migrate/20240102000000_b.rb", "db/schema.rb"],
  ["Django", "notes/migrations/0001_initial.py", "notes/migrations/max_migration.txt"],
  ["Alembic", "db/versions/ae10_add.py", "db/env.py db/script.py.mako"],
  ["Flask-Migrate", "migrations/versions/ae10_add.py", "migrations/env.py migrations/alembic.ini"],
  ["Laravel", "database/migrations/2024_01_01_000000_a.php", "database/seeders/Seeder.php"],
  ["Doctrine", "migrations/Version20240101.php", "src/Kernel.php"],
  ["Ecto", "priv/repo/migrations/20240101_a.exs", "priv/repo/migrations/.formatter.exs"],
  ["Flyway", "src/main/resources/sql/V1__a.sql", "src/main/resources/sql/R__views.sql"],
  [
    "Liquibase",
    "src/main/resources/db/changelog/changes/users.yaml",
    "src/main/resources/db/changelog/db.changelog-master.yaml",
  ],
  [
    "Entity Framework",
    "Api/Migrations/20240101_A.cs Api/Migrations/20240101_A.Designer.cs",
    "Api/Migrations/ShopModelSnapshot.cs",
  ],
  ["golang-migrate", "schema/000001_a.up.sql schema/000001_a.down.sql", "schema/embed.go"],
  ["knex", "server/migrations/20240101_a.js", "server/migrations/index.js"],
  ["Supabase", "supabase/migrations/20240101000000_a.sql", "supabase/seed.sql"],
  ["SeaORM", "migration/src/m20240101_000001_a.rs", "migration/src/lib.rs migration/Cargo.toml"],
  ["plain SQL", "migrations/create_users.sql", "migrations/README.md"],
])(
  "%s: the migrations are add-only, and what changes beside them is not",
  async (_, kept, free) => {
    const files = empty(`${kept} ${free}`);
    const { covered } = await detected(files);
    expect(covered("addOnly", Object.keys(files))).toEqual(kept.split(" "));
  },
);

test("goose's files are known by their first line, and other numbered SQL is left alone", async () => {
  const { guard, found } = await detected({
    "sql/schema/001_users.sql": windows("-- +goose Up\n"),
    "reports/01_sales.sql": "select 1;",
  });
  expect(guard).toEqual({ addOnly: ["sql/schema/"] });
  expect(found).toEqual([{ key: "guard.addOnly", value: "sql/schema/", source: "sql/schema/" }]);
});

test("migrations without numbers are known by their text", async () => {
  const { guard } = await detected({
    "Sources/App/Migrations/CreateTodo.swift": "struct CreateTodo: AsyncMigration {}",
    "Sources/Kit/Migrations/Migrator.swift": "struct Migrator {}",
  });
  expect(guard).toEqual({ addOnly: ["Sources/App/Migrations/"] });
});

test("code, docs and fixtures about migrations are not guarded, even beside real ones", async () => {
  const files = empty(`migrations/001.sql src/migrations/runner.ts docs/migrations/1-to-2.md
    tests/app/migrations/0001_a.py testdata/migrations/1_a.up.sql changelog/1.2.0.yaml`);
  const { covered } = await detected(files);
  expect(covered("addOnly", Object.keys(files))).toEqual(["migrations/001.sql"]);
});

test("many Django apps fold into one glob, which leaves out a test's app", async () => {
  const apps = ["cart", "orders", "users", "stock", "billing/invoices", "tests/app"];
  const files = apps.map((app) => `shop/${app}/migrations/0001_initial.py`);
  const { guard, covered } = await detected(empty(files.join(" ")));
  expect(guard.addOnly).toEqual(["shop/**/migrations/", "!shop/tests/app/migrations/"]);
  expect(covered("addOnly", files)).toEqual(files.slice(0, -1));
});

test.each(SAVED)("generated code is read-only, %s", async (_, saved) => {
  const header = saved("// Code generated by sqlc. DO NOT EDIT.\n\npackage db\n");
  const generated = {
    ...empty(`web/yarn.lock api/v1/a.pb.go py/a_pb2.py web/routeTree.gen.ts web/src/generated/a.ts
      web/sdk/client.ts spec.json`),
    "store/db/models.go": header,
    "cmd/wire_gen.go": header,
  };
  const written = {
    ...empty("store/db/open.go cmd/to_string.go web/sdk/index.ts site/a.html web/dist/a.js"),
    "tool/emit.go": "package tool\n// Code generated by us. DO NOT EDIT.\n",
    ".gitattributes": saved("/spec.json linguist-generated=true\n*.html linguist-generated\n"),
    "web/.gitattributes": saved(
      "sdk/** linguist-generated\nsdk/index.ts -linguist-generated\ndist/** linguist-generated\n",
    ),
  };
  const files = { ...generated, ...written };
  const { covered } = await detected(files);
  expect(covered("readOnly", Object.keys(files))).toEqual(Object.keys(generated));
});

test("a folder that is nearly all generated takes two lines", async () => {
  const mocks = [..."abcdefg"].map((name) => [
    `mocks/${name}.go`,
    "// Code generated. DO NOT EDIT.",
  ]);
  const { guard } = await detected({ ...Object.fromEntries(mocks), "mocks/setup.go": "" });
  expect(guard.readOnly).toEqual(["mocks/*.go", "!mocks/setup.go"]);
});

test("generated code that git ignores may be thrown away", async () => {
  const { guard } = await detected(
    { ".gitignore": "generated/\n*_pb2.py\n" },
    empty("src/generated/a.ts a_pb2.py"),
  );
  expect(guard).toEqual({});
});

test("installing, generating, formatting and staging stay free, and editing by hand does not", async () => {
  const { stopped } = await detected(
    empty(`package-lock.json Cargo.lock go.sum main.go api.pb.go src/generated/a.ts src/b.ts
      app/migrations/0001_a.py app/models.py`),
    empty("node_modules/x/package-lock.json"),
  );
  const byHand = [
    "echo x >> go.sum",
    "sed -i s/a/b/ api.pb.go",
    "rm src/generated/a.ts",
    "gofmt -w api.pb.go",
  ];
  const everyday = [
    ...["npm install", "rm -rf node_modules && npm ci", "cargo build", "go mod tidy"],
    ...["make generate", "go generate ./...", "protoc --go_out=. api.proto"],
    "git add package-lock.json go.sum api.pb.go src/generated",
    ...[
      "gofmt -w .",
      "gofmt -w *.go",
      "npx prettier --write .",
      "black app",
      "black app/migrations/*.py app/*.py",
    ],
    "npx prettier --write src/*/*.ts src/b.ts",
  ];
  expect(stopped([...everyday, ...byHand])).toEqual(byHand);
});

test.each(SAVED)(
  "databases that .gitignore names are kept before they exist, %s",
  async (_, saved) => {
    const { covered } = await detected({
      ".gitignore": saved("*.db\n\nThumbs.db\ntest.sqlite\n# Django stuff:\ndb.sqlite3\n"),
      "api/.gitignore": saved("/var/*.sqlite3*\n"),
    });
    const kept = ["shop.db", "data/latest.db", "api/var/dev.sqlite3"];
    const free = [
      "Thumbs.db",
      "test.db",
      "shop_test.db",
      "tests/out/a.db",
      ".mypy_cache/3/cache.db",
    ];
    const unnamed = ["test.sqlite", "db.sqlite3", "var/dev.sqlite3"];
    expect(covered("noDelete", [...kept, ...free, ...unnamed])).toEqual(kept);
  },
);

test("Django's database is kept in a Django project", async () => {
  const { guard } = await detected({
    ".gitignore": "# Django stuff:\ndb.sqlite3\n",
    "manage.py": "",
  });
  expect(guard.noDelete).toEqual(["db.sqlite3"]);
});

const KEY = "-----BEGIN PRIVATE KEY-----\nx\n";

test("committed fixtures can be read and searched", async () => {
  const { stopped } = await detected({
    ".env.test": "API_KEY=x\n",
    ".env.production.sample": "API_KEY=x\n",
    "web/.env.production": windows("URL=x\nAPI_KEY=\n"),
    "tests/fixtures/.env": "API_KEY=x\n",
    "certs/localhost.key": KEY,
  });
  expect(stopped(["grep -r x .", "cat .env.test", "cat certs/localhost.key"])).toEqual([]);
});

test("secrets stay closed beside a committed fixture", async () => {
  const { stopped } = await detected(
    {
      ".env.test": "A=1\n",
      ".env.production": windows("DB_PASSWORD=x\n"),
      ".gitignore": "/config/master.key\n",
    },
    { ".env": "A=x\n", "api/.env.test": "A=x\n", "tls/site.pem": KEY, "tls/ca.pem": "certificate" },
  );
  const closed = [".env", "api/.env.test", ".env.production", "tls/site.pem", "config/master.key"];
  const reads = (files) => files.map((file) => `cat ${file}`);
  expect(stopped(reads([...closed, ".env.test", "tls/ca.pem"]))).toEqual(reads(closed));
  expect(stopped(["grep -r x ."])).toHaveLength(1);
});

test.each(["[id]", "a*", "{a,b}", "!old", "~", "a: b #c", "a\nb", "$HOME", "日本"])(
  "a folder named %j stands for itself",
  async (name) => {
    const own = [`${name}/migrations/001.sql`, `${name}/shop.db`];
    const { covered } = await detected(Object.fromEntries(own.map((file) => [file, ""])));
    const others = ["i", "a", "abc", "xidx"].map((other) => `${other}/migrations/001.sql`);
    expect(covered("addOnly", [own[0], ...others])).toEqual([own[0]]);
    expect(covered("noDelete", [own[1], "i/shop.db"])).toEqual([own[1]]);
  },
);

const HEADER = "// @generated\n";
const edits = (...files) => files.map((file) => `sed -i s/a/b/ ${file}`);

test("in a small project, a generated file is found anywhere in its folder", async () => {
  const { guard } = await detected({ ...empty("src/a.rs src/z.rs"), "src/m.rs": HEADER });
  expect(guard.readOnly).toEqual(["src/m.rs"]);
});

test("in a large project, a name that hints at a generator has its header read", async () => {
  const filler = Array.from({ length: 320 }, (_, at) => `pkg/${at % 80}/f${at}.py`).join(" ");
  const generated = ["x/y/m_generated.rs", "x/y/n.gen.cs", "x/z/generated_keys.py"];
  const { covered } = await detected({
    ...empty(`${filler} x/y/a.rs x/y/z.rs x/y/id_gen.rs`),
    ...Object.fromEntries(generated.map((file) => [file, HEADER])),
  });
  expect(covered("readOnly", [...generated, "x/y/a.rs", "x/y/id_gen.rs"])).toEqual(generated);
});

test("DVC's records are read-only and its keys closed, and DVC itself runs", async () => {
  const { stopped } = await detected({
    ...empty("dvc.yaml dvc.lock data/raw.csv.dvc .dvc/config"),
    ".dvc/.gitignore": "/config.local\n",
  });
  const closed = [...edits("dvc.lock", "data/raw.csv.dvc"), "cat .dvc/config.local"];
  const free = [
    ...edits("dvc.yaml", ".dvc/config"),
    "dvc repro",
    "dvc pull",
    "dvc add data/raw.csv",
  ];
  expect(stopped([...closed, ...free])).toEqual(closed);
});

test("R's, Helm's and Dart's tools keep their own files", async () => {
  const roxygen = "Generated by roxygen2: do not edit by hand\n";
  const { stopped } = await detected({
    ...empty("renv.lock DESCRIPTION chart/Chart.lock pubspec.lock lib/a.g.dart lib/a.dart"),
    NAMESPACE: `# ${roxygen}`,
    "man/a.Rd": `% ${roxygen}`,
    ".gitignore": ".Renviron\n",
  });
  const own = edits("renv.lock", "NAMESPACE", "man/a.Rd", "chart/Chart.lock", "lib/a.g.dart");
  const closed = [...own, "cat .Renviron"];
  expect(stopped([...closed, ...edits("DESCRIPTION", "lib/a.dart")])).toEqual(closed);
});

test("a NAMESPACE that people write stays open", async () => {
  expect((await detected({ NAMESPACE: "export(f)\n" })).guard).toEqual({});
});
