// Which stacks a project has, and where.
import type { ProjectFiles } from "./project-files.ts";
import { cmake, dotnet, elixir, go, rust, swift } from "./stacks/compiled.ts";
import { deno, node } from "./stacks/javascript.ts";
import { gradle, maven } from "./stacks/jvm.ts";
import { php } from "./stacks/php.ts";
import { python } from "./stacks/python.ts";
import { ruby } from "./stacks/ruby.ts";
import { Place, type Stack } from "./stacks/stack.ts";
import { workspaces } from "./workspaces.ts";

/** One stack in one folder. */
export interface Part extends Stack {
  /** Two manifests of one family in one folder, such as Maven's and Gradle's, build the same code. */
  family: string;
  place: Place;
  /** The manifest's path. */
  source: string;
}

type Kind = [family: string, marker: RegExp, read: (place: Place) => Stack];

/** The main stack comes first: a package.json often only serves a front end or a formatter. */
const KINDS: Kind[] = [
  ["rust", /^Cargo\.toml$/, rust],
  ["go", /^go\.(mod|work)$/, go],
  ["python", /^(pyproject\.toml|setup\.(py|cfg)|Pipfile|manage\.py)$/, python],
  ["jvm", /^pom\.xml$/, maven],
  ["jvm", /^(build|settings)\.gradle(\.kts)?$/, gradle],
  ["ruby", /^(.*\.gemspec|config\.ru|\.rspec)$/, ruby],
  ["php", /^composer\.json$/, php],
  ["dotnet", /\.(slnx?|(cs|fs|vb)proj)$/, dotnet],
  ["elixir", /^mix\.exs$/, elixir],
  ["swift", /^Package\.swift$/, swift],
  ["js", /^deno\.lock$/, deno],
  ["js", /^package\.json$/, node],
  ["js", /^deno\.jsonc?$/, deno],
];

const REQUIREMENTS: Kind = ["python", /^requirements\.txt$/, python];

/** These often serve another stack, so each counts only in a folder with no other. */
const LAST_RESORTS: Kind[] = [
  ["cmake", /^CMakeLists\.txt$/, cmake],
  REQUIREMENTS,
  ["ruby", /^Gemfile$/, ruby],
];

const NOT_THE_PRODUCT =
  /(^|\/)(\..*|_.*|docs?|documentation|website|(example|sample|demo|fixture|template|script|tool|test|benchmark|playground)s?|bench(es)?|e2e|fuzz|testdata|hack|contrib|deps|extern(al)?)(\/|$)/i;

/** A phone app's shells, which the stack at the root builds. */
const SHELLS = /^(android|ios|macos|windows|linux)$/;

/** At the root, these build the folders below them too. */
const BUILDS_ALL = ["rust", "jvm", "dotnet", "elixir", "cmake"];

const MOST_FOLDERS = 40;

/** The root's stacks, then those one folder down and in workspaces. */
export function findParts(files: ProjectFiles): Part[] {
  const atRoot = partsIn(new Place(files, ""), LAST_RESORTS);
  const isAlone = atRoot.length === 0;
  const isBuiltFromRoot = ({ family }: Part) =>
    BUILDS_ALL.includes(family) && atRoot.some((part) => part.family === family);

  const oneDown = files.folders().filter((folder) => folder && !folder.includes("/"));
  const inner = [...new Set([...oneDown, ...workspaces(files)])]
    .filter((folder) => !NOT_THE_PRODUCT.test(folder) && (isAlone || !SHELLS.test(folder)))
    .map((folder) => new Place(files, folder))
    .filter((place) => kindsIn(place, LAST_RESORTS).length > 0)
    .slice(0, MOST_FOLDERS)
    .flatMap((place) => partsIn(place, isAlone ? LAST_RESORTS : [REQUIREMENTS]))
    .filter((part) => !isBuiltFromRoot(part));
  return [...atRoot, ...inner.sort((a, b) => rank(a) - rank(b))];
}

const rank = ({ family }: Part): number =>
  [...KINDS, ...LAST_RESORTS].findIndex(([one]) => one === family);

function kindsIn(place: Place, lastResorts: Kind[]): Kind[] {
  const isHere = ([, marker]: Kind) => place.names(marker).length > 0;
  const here = KINDS.filter(isHere);
  if (here.length === 0) return lastResorts.filter(isHere).slice(0, 1);
  return here.filter((kind) => kind === here.find(([family]) => family === kind[0]));
}

function partsIn(place: Place, lastResorts: Kind[]): Part[] {
  return kindsIn(place, lastResorts).map(([family, marker, read]) => ({
    ...read(place),
    family,
    place,
    source: place.path(manifestAmong(place.names(marker))),
  }));
}

/** Django's manage.py gives a project away, but declares none of its tools. */
const manifestAmong = (names: string[]): string =>
  names.find((name) => name !== "manage.py") ?? names[0] ?? "";
