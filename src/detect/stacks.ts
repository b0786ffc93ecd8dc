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

/** These often serve another stack, so each counts only in a folder with no other. */
const LAST_RESORTS: Kind[] = [
  ["cmake", /^CMakeLists\.txt$/, cmake],
  ["python", /^requirements\.txt$/, python],
  ["ruby", /^Gemfile$/, ruby],
];

const NOT_THE_PRODUCT =
  /(^|\/)(\..*|_.*|docs?|documentation|website|(example|sample|demo|fixture|template|script|tool|test|benchmark|playground)s?|bench(es)?|e2e|fuzz|testdata|hack|contrib|deps|extern(al)?)(\/|$)/i;

/** The root's stacks, then those one folder down and in workspaces. */
export function findParts(files: ProjectFiles): Part[] {
  const oneDown = files.folders().filter((folder) => folder && !folder.includes("/"));
  const inner = [...new Set([...oneDown, ...workspaces(files)])]
    .filter((folder) => !NOT_THE_PRODUCT.test(folder))
    .flatMap((folder) => partsIn(new Place(files, folder)));
  const rank = ({ family }: Part) =>
    [...KINDS, ...LAST_RESORTS].findIndex(([one]) => one === family);
  return [...partsIn(new Place(files, "")), ...inner.sort((a, b) => rank(a) - rank(b))];
}

function partsIn(place: Place): Part[] {
  const isHere = ([, marker]: Kind) => place.names(marker).length > 0;
  const here = KINDS.filter(isHere);
  const kinds = here.length > 0 ? here : LAST_RESORTS.filter(isHere).slice(0, 1);
  return kinds
    .filter((kind) => kind === kinds.find(([family]) => family === kind[0]))
    .map(([family, marker, read]) => ({
      ...read(place),
      family,
      place,
      source: place.path(place.names(marker)[0] ?? ""),
    }));
}
