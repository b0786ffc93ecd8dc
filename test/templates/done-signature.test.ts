import { expect, test } from "vitest";
import { compare, signatureOf, signsIn } from "../../src/runtime/done/signature.ts";
import { excerpt } from "../../src/runtime/shared/excerpt.ts";

/** One failure as each tool prints it. `n` tells it from another, and `run` stands for all that varies between runs. */
const PRINTED = {
  pytest: (n, run) =>
    `___ test_sum[${n}] ___\nE   assert 0x${run}f == 2\na.py:${run}: AssertionError\nFAILED a.py::test_sum[${n}] - id ${run}x`,
  unittest: (n, run) =>
    `FAIL: test_${n} (a.T.test_${n})\n  File "a.py", line ${run}\nAssertionError: x${run}`,
  vitest: (n, run) =>
    `   × case ${n} ${run}ms\n FAIL  a.test.ts > case ${n}\n ❯ a.test.ts:${run}:2`,
  jest: (n, run) =>
    `FAIL a.test.js${run > 10 ? ` (${run}.2 s)` : ""}\n  ● sums › reports ${n} errors`,
  tap: (n, run) => `not ok ${run} - case ${n}`,
  go: (n, run) =>
    `--- FAIL: TestSum/${n} (0.0${run}s)\n    a_test.go:${run}: got ${run}\nFAIL\tshop\t0.${run}s`,
  cargo: (n, run) =>
    `test case_${n} ... FAILED\nthread 'case_${n}' (${run}) panicked at src/lib.rs:${run}:1:`,
  rspec: (n, run) => `  ${run}) Sum adds ${n}\nrspec ./spec/a_spec.rb:${run} # Sum adds ${n}`,
  tsc: (n, run) => `a${n}.ts(${run},14): error TS2322: Type 'number' is not assignable.`,
  "a linter's warning": (n, run) => `a${n}.py:${run}:1: warning: unused import`,
  black: (n) => `would reformat a${n}.py\nmake: *** [Makefile:3: lint] Error 1`,
};

test.each(Object.entries(PRINTED))(
  "%s: the same failure is known, and another is new",
  (_name, print) => {
    const signs = (run, ...tests) =>
      signsIn(
        `${tests.map((n) => print(n, run)).join("\n")}\n${tests.length} failed, ${run} passed in ${run}s\n[exit code 1]`,
      );
    const isNew = (...tests) =>
      compare(signs(88, ...tests), signatureOf(signs(7, 1, 2))).fresh.length > 0;
    expect([isNew(1, 2), isNew(2), isNew(1, 2, 3), isNew(3)]).toEqual([false, false, true, true]);
  },
);

test("a failure that only the summary counts is new, and so is a timeout", () => {
  const earlier = signatureOf(signsIn("FAIL a\n1 failed\n[exit code 1]"));
  for (const output of ["FAIL a\n2 failed\n[exit code 1]", "FAIL a\n[stopped after 600 seconds]"])
    expect(compare(signsIn(output), earlier).fresh).toHaveLength(1);
});

const times = (count, line) => Array.from({ length: count }, (_, n) => line(n)).join("\n");
const warnings = times(
  300,
  (n) => `lib/a${n}.py:${n}: RemovedInDjango60Warning: error_messages is expected\n  call()`,
);

test("an excerpt holds the failing test and its message, and a warning at most once", () => {
  const body = times(40, (n) => `    step_${n}()`);
  const pytest = `___ test_total ___\n${body}\nE   assert 41 == 42\n== warnings summary ==\n${warnings}\n== short test summary info ==\nFAILED a.py::test_total\n[exit code 1]`;
  const unittest = `${warnings}\nFAIL: test_total (a.T)\n${body}\nAssertionError: 41 == 42\n${warnings}\n[exit code 1]`;
  for (const output of [pytest, unittest]) {
    expect(excerpt(output)).toMatch(/test_total.*41 == 42/s);
    expect(excerpt(output).split("Django60").length).toBeLessThanOrEqual(2);
  }
});

test("an excerpt keeps warnings that are all there is, and a new failure among many", () => {
  const lint = times(3, (n) => `a.js:${n}: warning: no-console`);
  expect(excerpt(lint)).toBe(lint);
  const many = times(300, (n) => `FAIL: test_${n} (a.T)\nAssertionError: case ${n}`);
  expect(excerpt(many, ["FAIL: test_150 (a.T)"])).toContain(
    "test_150 (a.T)\nAssertionError: case 150",
  );
});

test("an excerpt shows an error that many tests share twice, and names the tests", () => {
  const error = "E   OperationalError: table shop_order has no column named paid";
  const details = times(40, (n) => `___ ERROR at setup of test_${n} ___\n${error}`);
  const summary = `FAILED a.py::test_first\n${times(40, (n) => `ERROR a.py::test_${n} - ${"x".repeat(60)}`)}`;
  const text = excerpt(`${details}\n${summary}\n[exit code 1]`);
  expect([text.split(error).length - 1, text.includes("test_first")]).toEqual([2, true]);
});
