import { parse } from "yaml";
import { Masker } from "../../../src/guard/masks/masker.ts";
import { placeAt } from "../../../src/runtime/project/place.ts";
import { rulesReader } from "../../../src/runtime/project/rules-reader.ts";
import { webApp } from "../checkpoints/support.ts";
import { sh } from "../shop.ts";

export const KEY = "planted-k3y5w8q2z";
export const EXAMPLE = "PORT=3000\nDB_HOST=localhost\nMODE=development\n";
/** Made up, and put together here so that no scanner takes this file for a leak. */
export const GITHUB_TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

/** Every secret in it starts with "planted". `setUp` is shell text that the user runs first. */
export function withSecrets(setUp = "", answers = {}, files = {}) {
  const app = webApp(answers, { ".env.example": EXAMPLE, ...files });
  app.write(
    ".env",
    `${EXAMPLE}API_KEY=${KEY}\nDATABASE_URL=postgres://app:planted-d6b1p9x4@db/app\n`,
  );
  app.env.PAY_TOKEN = "planted-p7a2y8t5k";
  const { status, stderr } = sh(app, `set -e; ${setUp}`);
  if (status !== 0) throw new Error(stderr);
  return app;
}

export function maskerOf(app, options = {}) {
  const rules = rulesReader(app.root, parse);
  const masker = new Masker(placeAt(app.root, app.root, app.env), options);
  return {
    masker,
    rules,
    mask: (text: string, written?) => masker.refresh(rules(), true).mask(text, written),
  };
}
