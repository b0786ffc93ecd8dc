// A test file's name says what it needs, and so which project it is in:
//
//   *.test.ts     fast     Node and git
//   *.pi.test.ts  pi       also Pi (a live audit too), the Node that runs it, a terminal, rg or fd
//   *.release.ts  release  also the npm registry, and more programs
//
// A fast test that asks for more fails. The files of a project share a process and its loaded source,
// so a test must put back what it changes there: variables, timers and spies.
import { defineConfig } from "vitest/config";

const shared = {
  isolate: false,
  restoreMocks: true,
  unstubEnvs: true,
  // Limits for a hung process, not measures of speed.
  testTimeout: 120_000,
  hookTimeout: 120_000,
};

const fast = {
  name: "fast",
  include: ["test/**/*.test.ts"],
  exclude: ["**/*.pi.test.ts"],
  setupFiles: "test/support/tripwires.ts",
};
const pi = { name: "pi", provide: { hasPi: true }, include: ["test/**/*.pi.test.ts"] };
const release = {
  name: "release",
  provide: { hasPi: true },
  include: ["test/release/*.release.ts"],
};

export default defineConfig(({ mode }) => ({
  test: {
    globalSetup: ["test/support/build.ts", "test/support/agent-tripwire.ts"],
    maxWorkers: "100%",
    projects: (mode === "release" ? [release] : [fast, pi]).map((project) => ({
      test: { ...shared, ...project },
    })),
  },
}));
