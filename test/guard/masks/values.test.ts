import { createHash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { TOKEN_SHAPES } from "../../../src/guard/masks/token-shapes.generated.ts";
import { ValueIndex } from "../../../src/guard/masks/value-index.ts";
import { harness } from "../../support/project.ts";
import { sampling } from "../../support/sampling.ts";
import { sh } from "../shop.ts";
import { GITHUB_TOKEN, KEY, maskerOf, withSecrets } from "./support.ts";

const SECRET = "q7Zp2Lm9xW4t";
const closing = (...noAccess) => ({ guard: { noAccess } });

test("a value is found in each format that people keep secrets in", () => {
  const formats = {
    "a.env": (v) => `export TOKEN="${v}" # mine\r\n`,
    "b.env": (v) => `\uFEFFTOKEN = '${v}'\n`,
    "c.env": (v) => `# OLD_TOKEN=${v}\nA=1\n`,
    "d.env": (v) => Buffer.from(`\uFEFFTOKEN=${v}\r\n`, "utf16le"),
    "e.json": (v) => `{"auths":{"host":{"user":"me","auth":"${v}"}}}`,
    "f.yaml": (v) => `users:\n- name: me\n  user:\n    token: ${v}\n`,
    "g.tfvars": (v) => `db_password = "${v}"\n`,
    npmrc: (v) => `//npm.example.invalid/:_authToken=${v}\n`,
    netrc: (v) => `machine example.invalid login me password ${v}\n`,
    pgpass: (v) => `db:5432:*:me:${v}\n`,
    "git-credentials": (v) => `https://me:${v}@example.invalid\n`,
    "h.xml": (v) => `<server>\n<password>${v}</password>\n</server>\n`,
    "i.config": (v) => `<add key="ApiKey" value="${v}" />\n`,
    "j.env": (v) => `DB=Server=db;User Id=me;Password=${v};\n`,
    "k.env": (v) => `HOOK=https://example.invalid/in?team=a&token=${v}\n`,
    "m.yaml": (v) => `password: >-\n  ${v}\nmode: a\n`,
    "n.yaml": (v) => `api_keys:\n  - other\n  - ${v}\n`,
    "o.env": (v) => `TOKEN=\${VAULT_TOKEN:-${v}}\n`,
    "p.env": (v) => `KEYS=first,${v}\n`,
    "q.env": (v) => `PW=${v}#7x\n`,
    "r.tfvars": (v) => `db = { user = "me", password = "${v}" }\n`,
    "s.php": (v) => `define('DB_PASSWORD', '${v}');\n`,
    "t.csv": (v) => `name,key\nme,${v}\n`,
    "u.yaml": (v) => `data:\n  password: ${btoa(v)}\n`,
    "master.key": (v) => `${v}\n`,
    "l.php": (v) => `<?php return [\n  'password' => '${v}',\n];\n`,
  };
  const app = withSecrets("", closing("keys/"));
  const files = Object.entries(formats);
  for (const [at, [name, text]] of files.entries())
    app.write(`keys/${name}`, text(`${SECRET}${at}z`));
  const { mask } = maskerOf(app);
  for (const [at, [name]] of files.entries())
    expect(mask(`got ${SECRET}${at}z.`), name).toMatch(
      new RegExp(`^got \\[.+ from keys/${name}\\]\\.$`),
    );
});

test("a value is masked as programs print it: escaped, encoded, coloured or shortened", () => {
  const app = withSecrets();
  const [password, long] = ['p@ss"w0rd/9x', `${SECRET}Hh5Kk8Rr3Vv6Yy1Bb4Nn7Mm0Cc2Dd9Ff`];
  app.write(".env.local", `DB_PASSWORD=${password}\nLONG_KEY=${long}\n`);
  const { mask } = maskerOf(app);
  expect(mask(JSON.stringify(password))).toBe('"[DB_PASSWORD from .env.local]"');
  expect(mask(`?p=${encodeURIComponent(password)}`)).toBe("?p=[DB_PASSWORD from .env.local]");
  for (const user of ["a", "ab", "abc"])
    expect(mask(btoa(`${user}:${KEY}`))).toMatch(/^.{0,8}\[API_KEY from \.env\].{0,4}$/);
  expect(mask(KEY.replace("k3y", "\u001b[31mk3y\u001b[0m"))).toBe("[API_KEY from .env]");
  expect(mask(`${long.slice(0, 22)}...`)).toBe("[LONG_KEY from .env.local]...");
  expect(mask(long.slice(-30))).toMatch(/^.{0,12}\[LONG_KEY from .env.local\]$/);
  expect(mask(password.replace('"', "&quot;"))).toBe("[DB_PASSWORD from .env.local]");
  app.write(".env.more", "SECRET_KEY='k3$(9x!q2#m${8z'\nPASSWORD=Sunshine99\n");
  expect(mask("k3$(9x!q2#m${8z mysql -pSunshine99")).toBe(
    "[SECRET_KEY from .env.more] mysql -p[PASSWORD from .env.more]",
  );
  app.env.JAVA_OPTS = `-Xmx1g -Ddb.password=${SECRET}9`;
  expect(mask(app.env.JAVA_OPTS)).toBe("-Xmx1g -Ddb.password=[JAVA_OPTS from the environment]");
  expect(mask("login failed for planted-d6b1p9x4")).toBe(
    "login failed for [DATABASE_URL from .env]",
  );
});

test("short values, ordinary words and what a committed example holds stay", () => {
  const example = `SESSION_SECRET=${SECRET}\n`;
  const ordinary = [
    ...["PIN=x7Kp2", "DB_PASSWORD=postgres", "AWS_REGION=eu-central-1", "SESSION_DRIVER=database"],
    ...["URL=http://localhost:3000/api", "DB=postgres://postgres:postgres@localhost:5432/shop_dev"],
    ...["TZ=America/New_York", "TIMEOUT=86400000", "MODEL=gpt-4o-mini", "SORT_KEY=created_at"],
    ...["KEY_PATH=/etc/ssl/private/key.pem", "API_TOKEN=your-token-here", "SECRET=${OTHER_ONE}"],
  ].join("\n");
  const app = withSecrets("", {}, { "api/.env.sample": example });
  app.write("api/.env", `${example}${ordinary}\n`);
  Object.assign(app.env, {
    SSH_AUTH_SOCK: "/tmp/ssh-q7Zp2Lm9/agent.4821",
    GIT_CONFIG_KEY_0: "safe.directory",
  });
  const text = `${example}${ordinary} ${app.env.SSH_AUTH_SOCK} safe.directory`;
  expect(maskerOf(app).mask(text)).toBe(text);
});

test("a key stays masked though it gets into an example or into source, and after its file has changed", () => {
  const app = withSecrets(
    `echo '"${KEY}"' > default.json; git add default.json; git commit -qm c; cp .env .env.example`,
  );
  const { mask } = maskerOf(app);
  expect(mask(KEY)).toBe("[API_KEY from .env]");
  app.remove(".env");
  expect(mask(KEY)).toBe("[API_KEY from .env]");
});

test("outside git, an example counts as it was when the session began", () => {
  const example = `TOKEN=${SECRET}\n`;
  const app = harness(
    { modules: ["guard"] },
    { ".env.example": example, ".env": `${example}API_KEY=${KEY}\n` },
  );
  const { mask } = maskerOf(app);
  expect(mask(SECRET)).toBe(SECRET);
  app.write(".env.example", app.read(".env"));
  expect(mask(KEY)).toBe("[API_KEY from .env]");
});

test("a token is masked by its shape, unless the project has committed it or the model wrote it", () => {
  const [committed, written, other] = ["a", "b", "c"].map((one) =>
    GITHUB_TOKEN.replaceAll("1", one),
  );
  const app = withSecrets("", {}, { "test/fake.js": committed, "web/.env.ci": other });
  const { mask } = maskerOf(app);
  expect(mask(`${committed} ${written} ${GITHUB_TOKEN}`, () => written)).toBe(
    `${committed} ${written} [secret: GitHub token]`,
  );
  expect(mask(other)).toBe("[a line from web/.env.ci]");
  expect(
    mask(
      `https://bot:${SECRET}@a.invalid https://${SECRET}${SECRET}@a.invalid ssh://git@a.invalid`,
    ),
  ).toBe(
    "https://bot:[secret: password in a URL]@a.invalid https://[secret: password in a URL]@a.invalid ssh://git@a.invalid",
  );
});

test("a private key is masked behind any prefix, though a committed fake starts with the same line", () => {
  const keyOf = (seed: string) => {
    const lines = ["same", seed, `${seed}2`].map((one) =>
      createHash("sha384").update(one).digest("base64"),
    );
    const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} OPENSSH PRIVATE KEY-----`);
    return [begin, ...lines, `${lines[1].slice(10, 20)}==`, end];
  };
  const [fake, real] = [keyOf("fake"), keyOf("real")];
  const { mask } = maskerOf(withSecrets("", {}, { "test/key": fake.join("\n") }));
  expect(mask(fake.join("\n"))).toBe(fake.join("\n"));
  for (const gap of ["\n", "\\n", "\n-", "\n   12\t", "\nkeys/deploy.pem-3-", "\\n' +\n  '"]) {
    const safe = mask(real.join(gap));
    expect(
      real.slice(2, -1).filter((line) => safe.includes(line.slice(2, 10))),
      gap,
    ).toEqual([]);
  }
});

test("code that only looks like a secret or a mask stays", () => {
  const { mask, masker } = maskerOf(withSecrets());
  const code =
    "type M = { [secret: string]: number }; login({ password: hashedPasswordForUser1 });";
  expect([mask(code), masker.masksIn(code)]).toEqual([code, []]);
});

test("a closed folder of many files does not crowd out .env, and a mask with brackets in its path is known", () => {
  const app = withSecrets(
    "mkdir a; for i in $(seq 30); do mkdir a/$i; (cd a/$i; touch $(seq 20)); done",
    closing("a/"),
  );
  app.write("z/[id]/.env", `TOKEN=${SECRET}\n`);
  const { mask, masker } = maskerOf(app);
  expect(masker.masksIn(mask(`${KEY} ${SECRET}`))).toEqual([
    "[API_KEY from .env]",
    "[TOKEN from z/(id)/.env]",
  ]);
});

test("what follows a closed file's hunk stays, and so does a header that is cut short", () => {
  const app = withSecrets("git add -f .env; git commit -qm env src .env; echo A=1 >> .env");
  const cut = `diff --git "a/${"\\350\\250".repeat(40)}`;
  const text = `${sh(app, "git diff; git status --short -uno").stdout}${cut}`;
  expect(maskerOf(app).mask(text).split("\n").slice(-3)).toEqual([
    expect.stringContaining("left out"),
    " M .env",
    cut,
  ]);
});

test("the build finds secretlint's shapes", () => {
  expect(TOKEN_SHAPES.map(([issuer]) => issuer.toLowerCase())).toEqual(
    expect.arrayContaining([
      "aws",
      "github",
      "gitlab",
      "slack",
      "stripe",
      "openai",
      "anthropic",
      "npm",
    ]),
  );
});

test("the lines of a closed file of prose or rows are masked, and Terraform's ids are not", () => {
  const app = withSecrets("", closing("private/"));
  app.write("private/plan.md", "# Plan\n\nWe buy the bakery in March.\nNobody may know.\n");
  app.write("terraform.tfstate", `{\n"id": "vpc-0a1b2c3d4e5f",\n"password": "${SECRET}"\n}\n`);
  expect(maskerOf(app).mask(`3: We buy the bakery in March. vpc-0a1b2c3d4e5f ${SECRET}`)).toBe(
    "3: [a line from private/plan.md] vpc-0a1b2c3d4e5f [password from terraform.tfstate]",
  );
});

test("closed files are found deep in the project, and in the home folder", () => {
  const app = withSecrets();
  const { mask } = maskerOf(app);
  expect(mask(SECRET)).toBe(SECRET);
  app.write("a/b/c/d/e/.env", `DEEP_TOKEN=${SECRET}a\n`);
  app.write(`${app.home}/.aws/credentials`, `[default]\naws_secret_access_key = ${SECRET}b\n`);
  app.write(`${app.home}/.cargo/credentials.toml`, `[registry]\ntoken = "${SECRET}c"\n`);
  expect(mask(`${SECRET}a ${SECRET}b ${SECRET}c`)).toBe(
    "[DEEP_TOKEN from a/b/c/d/e/.env] [aws_secret_access_key from ~/.aws/credentials] [token from ~/.cargo/credentials.toml]",
  );
});

test("a closed file's hunks leave each form of git's output, and the other files' stay", () => {
  const app =
    withSecrets(`mkdir 'é x'; echo MODE=quiet > 'é x/.env.prod'; echo MODE=quiet > .env.prod
    echo OPEN > z.txt; git add -A; git commit -qm in; git rm -qr 'é x' .env.prod z.txt; git commit -qm out`);
  const { mask } = maskerOf(app);
  const flags = ["", "--no-prefix", "--color", "--graph", "--oneline -U0", "-R --stat"];
  const commands = [
    ...flags.map((flag) => `git log -p -2 ${flag}`),
    "git format-patch --stdout -1",
  ];
  for (const command of commands) {
    const { stdout } = sh(app, command);
    expect(stdout, command).toContain("MODE=quiet");
    expect(mask(stdout), command).toMatch(/^(?!.*MODE=quiet).*changes to \.env\.prod.*OPEN/s);
  }
});

test("the index finds each place where a value stands, as a plain search does", () => {
  const text = (least, most) =>
    fc.string({ unit: fc.constantFrom(..."abé"), minLength: least, maxLength: most });
  const property = fc.property(
    fc.uniqueArray(text(8, 11), { maxLength: 20 }),
    text(0, 30),
    (values, filler) => {
      const whole = values.join(filler);
      const places = values.flatMap((value) =>
        [...whole].flatMap((_, at) => (whole.startsWith(value, at) ? `${at} ${value}` : [])),
      );
      const found = new ValueIndex(values.map((value) => ({ value, mask: "" }))).find(whole);
      expect(found.map(({ start, value }) => `${start} ${value}`).sort()).toEqual(places.sort());
    },
  );
  fc.assert(property, sampling(50, 21));
});
