import { getBuiltinModels, getBuiltinProviders } from "@earendil-works/pi-ai/providers/all";
import { expect, test } from "vitest";
import { defaultModelPerProvider } from "../../node_modules/@earendil-works/pi-coding-agent/dist/core/model-resolver.js";
import { toPiModel } from "../../src/pi/available-models.ts";
import { proposeWorker } from "../../src/pi/worker-model.ts";

const CATALOG = getBuiltinProviders().flatMap((provider) =>
  getBuiltinModels(provider).map((model) => toPiModel(model)),
);
const PROPOSALS = Object.entries(defaultModelPerProvider).flatMap(([provider, id]) => {
  const strong = CATALOG.find(({ name }) => name === `${provider}/${id}`);
  const worker = strong && proposeWorker(strong, CATALOG);
  return worker ? { provider, strong, worker } : [];
});

test("in Pi's catalog, the worker for a provider's default is a cheaper, capable model of the same lab and region", () => {
  expect(PROPOSALS.map(({ provider }) => provider)).toEqual(
    expect.arrayContaining(["amazon-bedrock", "anthropic", "github-copilot", "google", "openai"]),
  );
  const labOf = (name) => /^.*\/[a-z.]+/i.exec(name)[0];
  for (const { strong, worker } of PROPOSALS) {
    expect(labOf(worker.name)).toBe(labOf(strong.name));
    expect(worker, worker.name).toMatchObject({ reasoning: true, caches: true });
    expect(worker.price, worker.name).toBeGreaterThan(0);
    expect(worker.price, worker.name).toBeLessThan(strong.price);
    expect(worker.contextWindow, worker.name).toBeGreaterThanOrEqual(200_000);
    expect(worker.name).not.toMatch(/audio|nano|lite|preview|batch|health|\b\db\b/);
  }
});

const model = (id, price, more = {}) => ({
  ...toPiModel({
    provider: "acme",
    id,
    contextWindow: 1_000_000,
    maxTokens: 64_000,
    reasoning: true,
    cost: { input: price / 5, output: price, cacheRead: 0.1 },
  }),
  ...more,
});
const STRONG = model("eu.lab.owl-large-5-5", 20);
const SMALL = model("eu.lab.owl-small-5-5", 1);
const workerAmong = (...others) => proposeWorker(STRONG, [STRONG, ...others])?.name;

test("the next tier down is proposed, in its newest version and under its plain name", () => {
  const others = ["5", "5-5-20300101", "5-5"].map((end) => model(`eu.lab.owl-mid-${end}`, 10));
  const dearer = [model("eu.lab.owl-mid-5-5-fast", 12), model("eu.lab.owl-mid-5-1", 12)];
  const alias = model("eu.lab.owl-pro-latest", 12);
  expect(workerAmong(SMALL, alias, ...dearer, ...others)).toBe("acme/eu.lab.owl-mid-5-5");
  expect(workerAmong(SMALL)).toBe(SMALL.name);
});

test.each([
  ["of another region", model("us.lab.owl-small-5-5", 1)],
  ["of another family", model("eu.lab.wren-small-5-5", 1)],
  ["of another provider", { ...SMALL, name: "other/eu.lab.owl-small-5-5" }],
  ["of an old generation", model("eu.lab.owl-small-3-5", 1)],
  ["for audio", model("eu.lab.owl-audio-5-5", 1)],
  ["of 3 billion parameters", model("eu.lab.owl-5-5-3b", 1)],
  ["served in batches", model("eu.lab.owl-small-5-5:batch", 1)],
  ["that saves little", model("eu.lab.owl-small-5-5", 18)],
  ["of unknown price", model("eu.lab.owl-small-5-5", 0)],
  ["with dearer input", { ...SMALL, inputPrice: 9 }],
  ["with no cache", { ...SMALL, caches: false }],
  ["with a small window", { ...SMALL, contextWindow: 128_000 }],
  ["with short answers", { ...SMALL, maxTokens: 4096 }],
  ["that does not reason", { ...SMALL, reasoning: false }],
])("nothing is proposed rather than a model %s", (_why, other) => {
  expect(workerAmong(other)).toBeUndefined();
});
