import { expect, test } from "vitest";
import { parse } from "yaml";
import { judgeCommand } from "../../src/guard/judge/judge.ts";
import { matchPath } from "../../src/guard/rules/paths.ts";
import { rulesSummary } from "../../src/guard/rules/summary.ts";
import { placeAt } from "../../src/runtime/project/place.ts";
import { rulesReader } from "../../src/runtime/project/rules-reader.ts";
import { audit } from "../support/audit.ts";
import { type Project, project } from "../support/project.ts";
import { empty, repository, windows } from "./layout.ts";

const names = (text: string) => Object.keys(empty(text));

function rulesOf(app: Project) {
  const [rules, place] = [rulesReader(app.root, parse)(), placeAt(app.root, app.root, app.env)];
  expect(rules.problem).toBeUndefined();
  return {
    rules,
    covered: (files: string[], key = "zeroAccessPaths") =>
      files.filter((file) => matchPath(rules[key], app.at(file), place)),
    blocked: (commands: string[]) =>
      commands.filter((command) => judgeCommand(command, rules, place).decision === "block"),
  };
}

async function guarded(app: Project) {
  expect(await app.cli("--yes", "--modules", "guard")).toMatchObject({ code: 0, stderr: "" });
  return rulesOf(app);
}

test("the default rules close state and kubeconfigs, open examples, and keep the prompt's line short", async () => {
  const { rules, covered } = await guarded(project());
  const closed = names(`.env.local infra/terraform.tfstate terraform.tfstate.backup
    terraform.tfstate.1700000000.backup prod.kubeconfig ../home/.kube/config-prod`);
  const open = names(`.env.dist .env.defaults .env.prod.sample web/.env.local.template .envrc .npmrc
    .terraform/terraform.tfstate pkg/kubeconfig/load.go`);
  expect(covered([...closed, ...open])).toEqual(closed);
  expect(rulesSummary(rules).length).toBeLessThan(140);
});

test("files of secrets that git ignores are closed, whatever rule ignores them", async () => {
  const secret = {
    ...empty(`.envrc web/.npmrc infra/prod.tfvars infra/a.auto.tfvars.json kubeconfig ops/kube_config_prod.yml
      android/app/upload.jks android/key.properties AuthKey_A1.p8 shop-firebase-adminsdk-a1.json`),
    "shop-1a2b3c.json": '{\n  "type": "service_account"\n}',
    "ops/staging.yaml": windows(
      "clusters:\n- cluster:\n    certificate-authority-data: bWFkZS11cA\n",
    ),
    ".kube/config": "current-context: a\nusers:\n- user:\n    token: made-up\n",
  };
  const harmless = empty(
    "android/app/debug.keystore notes.json .envrc.example infra/example.tfvars",
  );
  const app = await repository({ "a.txt": "" }, { ...secret, ...harmless });
  app.write(".git/info/exclude", "*\n!.pi/\n!.pi/**\n");
  const { covered } = await guarded(app);
  expect(covered(Object.keys({ ...secret, ...harmless }))).toEqual(Object.keys(secret));
});

test.each([
  ["plain", (text: string) => text],
  ["with a BOM and CRLF", windows],
])(
  "what .gitignore names is closed before it exists, and what is committed stays open, %s",
  async (_, saved) => {
    const lines = `.env* .npmrc *.tfvars *.tfvars.json /kubeconfig* *.jks *.keystore service-account*.json
    secrets/* *.pem *.json.bak test.env ca.pem`;
    const committed =
      empty(`infra/dev.tfvars example.tfvars kubeconfig.md secrets/README.md web/.npmrc
    tls/ca.pem secrets/.env.example`);
    const app = await repository({ ".gitignore": saved(names(lines).join("\n")) }, committed);
    await app.git("add", "--force", ".");
    const { covered } = await guarded(app);
    const later =
      names(`.envrc .npmrc infra/prod.tfvars a.tfvars.json kubeconfig-prod app/upload.jks
    release.keystore service-account-prod.json secrets/db.txt tls/site.pem`);
    const open = names("app/debug.keystore pkg/kubeconfig.go a.json.bak test.env");
    expect(covered([...later, ...open, ...Object.keys(committed)])).toEqual(later);
  },
);

test.each(["committed", "about to be"])(
  "settings that are %s are closed only if they hold a secret",
  async (state) => {
    const open = {
      ".npmrc": "save-exact=true\n//r.example.invalid/:_authToken=$" + "{NPM_TOKEN}\n",
      ".envrc": 'use flake\nexport API_KEY="$(op read op://a/b)"\n',
      "dev.tfvars":
        'key_name = "deployer-key"\nrotate_secret = true\ndb_password = "change-me-now"\n',
    };
    const closed = {
      "web/.npmrc": windows("//r.example.invalid/:_authToken=made-up-7h2k9\n"),
      "api/.envrc": "export PAY_TOKEN=made-up-7h2k9\n",
      "prod.tfvars": 'db_password = "made-up-7h2k9"\n',
    };
    const files = { ...open, ...closed };
    const app = await (state === "committed" ? repository(files) : repository({ a: "" }, files));
    expect((await guarded(app)).covered(Object.keys(files))).toEqual(Object.keys(closed));
  },
);

test("Terraform's state is kept before it exists, but for fixtures, and the tools that load secrets stay free", async () => {
  const fixtures = [..."abcde"].map((name) => `internal/testdata/${name}/terraform.tfstate`);
  const app = await repository(
    {
      ...empty(`infra/main.tf ${fixtures.join(" ")}`),
      ".gitignore": "*.tfvars\nkubeconfig\n.envrc\n.npmrc\n",
    },
    empty("prod.tfvars kubeconfig .envrc .npmrc .terraform/terraform.tfstate"),
  );
  const { covered, blocked } = await guarded(app);
  const files = ["infra/terraform.tfstate", ".terraform/terraform.tfstate", ...fixtures];
  expect([covered(files), covered(files, "noDeletePaths")]).toEqual([[files[0]], [files[0]]]);
  const everyday = [
    "terraform plan -var-file=prod.tfvars",
    "terraform plan -var-file prod.tfvars -state=infra/terraform.tfstate",
    "direnv allow .envrc",
    "kubectl --kubeconfig kubeconfig get pods",
    "KUBECONFIG=./kubeconfig helm list",
    "npm install",
    "rm -rf .terraform",
  ];
  expect(blocked([...everyday, "cat prod.tfvars"])).toEqual(["cat prod.tfvars"]);
});

test("update --detect proposes them to a harness that has none", async () => {
  const app = await repository({ "a.txt": "" });
  await guarded(app);
  app.write(".gitignore", "*.tfvars\n*.tfstate\n");
  await app.cli("update", "--detect", "--yes");
  const { covered } = rulesOf(app);
  const state = ["a.tfstate", ".terraform/terraform.tfstate"];
  expect([covered(["a.tfvars"]), covered(state, "noDeletePaths")]).toEqual([
    ["a.tfvars"],
    ["a.tfstate"],
  ]);
});

test("what is detected stays within the size limit of the rules", async () => {
  const many = Array.from({ length: 2100 }, (_, at) => `data/part${at % 30}/shop${at}.db`);
  const { covered } = await guarded(await repository(empty(many.join(" "))));
  expect(covered(many.slice(0, 1), "noDeletePaths")).toHaveLength(1);
});

test("init, update and audit say which .env git does not ignore", async () => {
  const app = await repository(
    {
      ".gitignore": "/.env\n",
      "api/.env": "DB_PASSWORD=made-up-7h2k9\n",
      "cms/.env": "APP_ENV=dev\nAPP_SECRET=\nDB_PASSWORD=changethis\n",
      "tests/.env": "API_KEY=made-up-7h2k9\n",
    },
    {
      ".env": "A=1",
      "web/.env.local": "",
      "web/.env.example": "A=",
      "web/.env.production": "URL=x",
    },
  );
  const told = async (...args: string[]) =>
    (await app.cli(...args, "--yes")).stdout.match(/\S+ is not ignored by git: \S+ \S+/g);
  const expected = [
    "api/.env is not ignored by git: it is",
    "web/.env.local is not ignored by git: `git add",
  ];
  expect([await told("--modules", "guard"), await told("update")]).toEqual([expected, expected]);
  expect((await audit(app, "--static")).codes).toContain("env-not-ignored");

  app.write(".gitignore", ".env\n*.local\n");
  expect(await told("update")).toEqual(expected.slice(0, 1));
  await app.git("rm", "--cached", "--force", "api/.env");
  expect(await told("update")).toBeNull();
  expect((await audit(app, "--static")).codes).not.toContain("env-not-ignored");
});
