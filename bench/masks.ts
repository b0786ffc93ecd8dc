// Every secret here is made up.
import { createHash } from "node:crypto";
import path from "node:path";
import fs from "fs-extra";
import { parse } from "yaml";
import { Masker } from "../src/guard/masks/masker.ts";
import { placeAt } from "../src/runtime/project/place.ts";
import { rulesReader } from "../src/runtime/project/rules-reader.ts";
import { inPackage } from "../src/shared/package.ts";
import { compare, median, type Row } from "./measure.ts";
import { commitAll, stash } from "./projects.ts";

const RUNS = 151;

/** One masking is all that a result pays: the rules, a look for new closed files, and the text. */
async function maskingOf(values: number, bytes: number) {
  const place = await stash();
  const { root, env, model } = place;
  model.close();
  commitAll(place);
  const secrets = Array.from({ length: values }, (_, n) =>
    createHash("sha256")
      .update(`${n}`)
      .digest("base64url")
      .slice(0, 16 + (n % 28)),
  );
  fs.writeFileSync(
    path.join(root, ".env"),
    secrets.map((one, n) => `SECRET_${n}=${one}\n`).join(""),
  );

  // Our own code and prose, with a secret in every 5 kB.
  const sources = ["docs/guard.md", "src/guard/judge/judge.ts", "package-lock.json"];
  const filler = sources
    .map((file) => fs.readFileSync(inPackage(file), "utf8").slice(0, 15_000))
    .join("");
  const pieces = Array.from({ length: bytes / 5000 }, (_, n) => {
    const start = (n * 5000) % (filler.length - 5000);
    return ` ${secrets[n % values]} ${filler.slice(start, start + 5000)}`.slice(0, 5000);
  });
  const text = Buffer.from(pieces.join("")).toString();
  const [rules, masker] = [rulesReader(root, parse), new Masker(placeAt(root, root, env))];
  return async () => {
    const started = performance.now();
    const safe = masker.refresh(rules(), true).mask(text);
    const ms = performance.now() - started;
    if (safe.split(" from .env]").length <= pieces.length)
      throw new Error("A secret was not masked.");
    return { ms };
  };
}

export async function* masks(): AsyncGenerator<Row> {
  const usual = await maskingOf(200, 50_000);
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) times.push((await usual()).ms);
  const ms = median(times);
  yield {
    what: "masking 50 kB against 200 values",
    beside: "2 ms",
    figures: `${ms.toFixed(2)} ms / 2 ms`,
    ratio: `${(ms / 2).toFixed(2)}×`,
    target: "≤ 1×",
    met: ms <= 2,
  };
  const larger = { theirs: usual, runs: RUNS, most: 10 };
  yield await compare({
    what: "masking 500 kB",
    beside: "50 kB",
    ours: await maskingOf(200, 500_000),
    ...larger,
  });
  yield await compare({
    what: "masking against 2,000 values",
    beside: "200",
    ours: await maskingOf(2000, 50_000),
    ...larger,
  });
}
