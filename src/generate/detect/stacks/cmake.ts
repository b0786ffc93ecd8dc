import type { Directory } from "../directory.ts";
import { firstOf, type Manifest, type Stack } from "./stack.ts";

export const cmake: Stack = {
  name: "cmake",
  markers: [],
  weakMarker: /^CMakeLists\.txt$/,
  buildsSubfolders: true,
  read,
  programs: { writers: ["clang-format( \\S+)* -p?i\\S*"] },
  testRunners: [{ program: "ctest", valued: "--test-dir --preset -C -j", one: "-R {name}" }],
  files: { code: ["c", "cc", "cpp", "h", "hpp"], generated: ["*.pb.cc", "*.pb.h"] },
  reviewHints: [
    [
      /\bc(\+\+|$)/i,
      "Memory that is used after it is freed or past its end, or an unchecked return value.",
    ],
  ],
};

/** An option that builds the tests, and is off unless it is asked for. */
const TESTS_OFF =
  /option\s*\(\s*((?:\w+_)?(?:BUILD|ENABLE|WITH)_?(?:UNIT_?)?TEST(?:S|ING)?|[a-z\d]+_TESTS?)\s+"[^"]*"\s*(?:OFF\b|\))/gi;

function read(dir: Directory): Manifest {
  const text = dir.text("CMakeLists.txt").replace(/#.*/g, "");
  const build = (...flags: string[]) =>
    `${["cmake -B build", ...flags].join(" ")} && cmake --build build`;
  const testsOn = [...text.matchAll(TESTS_OFF)].map(([, option]) => `-D${option}=ON`);
  const test = `${build(...testsOn)} && ctest --test-dir build --output-on-failure`;
  const hasTests = /\b(enable_testing\s*\(|include\s*\(\s*CTest)/i.test(text);
  return {
    language: dir.holds(/\.(cc|cpp|cxx|hpp)$/) || !dir.holds(/\.c$/) ? "C++" : "C",
    name: /\bproject\s*\(\s*"?([\w.-]+)/i.exec(text)?.[1],
    defaults: {
      test: firstOf([hasTests, test]),
      build: build(),
    },
  };
}
