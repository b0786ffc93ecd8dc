// A test file's name says what it needs, and so which project it is in:
//
//   *.test.ts       fast     Node and git
//   *.slow.test.ts  slow     the same, and takes three seconds or more, most often in git, bash or a formatter
//   *.pi.test.ts    pi       also Pi (a live audit too), the Node that runs it, a terminal, rg or fd
//   *.release.ts    release  also the npm registry, and more programs
//
// A fast or slow test that asks for more fails. The files of a project share a process and its loaded source,
// so a test must put back what it changes there: variables, timers and spies.
import { defineConfig } from "vitest/config";
import { piNode } from "./test/support/pi-node.ts";

const shared = {
  isolate: false,
  experimental: { fsModuleCache: true },
  restoreMocks: true,
  unstubEnvs: true,
  // Limits for a hung process, not measures of speed.
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

const withoutPi = { setupFiles: "test/support/tripwires.ts" };
const withPi = { pool: piNode, provide: { hasPi: true } };

const fast = {
  ...withoutPi,
  name: "fast",
  include: ["test/**/*.test.ts"],
  exclude: ["**/*.{slow,pi}.test.ts"],
};
const slow = { ...withoutPi, name: "slow", include: ["test/**/*.slow.test.ts"] };
const pi = { ...withPi, name: "pi", include: ["test/**/*.pi.test.ts"] };
const release = { ...withPi, name: "release", include: ["test/release/*.release.ts"] };

export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: ["test/support/build.ts", "test/support/agent-tripwire.ts"],
    maxWorkers: "100%",
    projects: (mode === "release" ? [release] : [fast, slow, pi]).map((project) => ({
      test: { ...shared, ...project },
    })),
  },
}));
