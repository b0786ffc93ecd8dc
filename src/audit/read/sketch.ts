// Tells a sketch from finished code by what it does and says.
import type { File, Node } from "@babel/types";
import { type Binding, isFunction, type Scopes, type Site } from "../../shared/input/scopes.ts";
import { admission, broken, design, type Judgement, placeholderIn } from "../judgement.ts";
import { above, bare, holds, lineOf, nameOf, statementsOf, textOf } from "./nodes.ts";

export interface Handler {
  /** The subject of a sentence. */
  label: string;
  node: Node;
  event?: string;
}

interface Script {
  tree: File;
  scopes: Scopes;
  factory?: Node;
  handlers: Handler[];
}

/** Pi's loader supplies the first five. The rest belong to runtimes other than the one that audit runs on. */
const MORE_GLOBALS =
  /^(require|module|exports|__dirname|__filename|arguments|Bun|Deno|navigator|Navigator|WebSocket|CloseEvent|ErrorEvent|EventSource|Iterator|Float16Array|(Async)?DisposableStack|SuppressedError|URLPattern|Temporal|(local|session)Storage|window|document|self)$/;

/** Code that an extension hands to a browser has that browser's names. */
const IN_A_PAGE =
  /^((HTML|SVG|CSS|DOM)\w*|\w+(Event|Observer)|Element|Node|NodeFilter|ShadowRoot|Image|XPathResult|XMLHttpRequest|FileReader|getComputedStyle|getSelection|(request|cancel)AnimationFrame|location|history|screen|scroll(To|By|[XY])|inner(Width|Height)|devicePixelRatio|indexedDB|chrome)$/;

const runsInPage = (node: Node): boolean =>
  node.type === "CallExpression" &&
  /^(evaluate\w*|\$+eval|addInitScript|waitForFunction)$/.test(nameOf(node.callee) ?? "");

export function unfinished(script: Script): Judgement | undefined {
  const found = [undeclared, thrown, placeholder, emptyHandler, elided, neverFilled].flatMap(
    (check) => check(script) ?? [],
  );
  return found.find(({ status }) => status === "broken") ?? found[0] ?? saysSo(script);
}

/** Whether it is sure to run as Pi starts. */
export function runsAtLoad(site: Site, factory?: Node): boolean {
  const stop = above(
    site,
    (node) =>
      isFunction(node) ||
      /^(If|Try|Switch|Conditional|Logical|ClassBody|For|While)/.test(node.type),
  );
  return !stop || stop.node === factory;
}

function undeclared({ scopes, factory }: Script): Judgement | undefined {
  const isTested = ({ parent }: Site) =>
    parent?.node.type === "UnaryExpression" && parent.node.operator === "typeof";
  const tested = new Set(scopes.undeclared.filter(isTested).map(({ node }) => node.name));
  const uses = scopes.undeclared
    .filter((site) => !above(site, runsInPage))
    .filter(({ node: { name }, parent }) => {
      const isType = parent?.node.type === "ExportSpecifier";
      return (
        !(name in globalThis) &&
        !IN_A_PAGE.test(name) &&
        !MORE_GLOBALS.test(name) &&
        !tested.has(name) &&
        !isType
      );
    });
  const fatal = uses.find((site) => runsAtLoad(site, factory));
  const { node } = fatal ?? uses[0] ?? {};
  if (!node) return undefined;
  const reason = `It uses ${node.name}, which it never defines${fatal ? ", so Pi will not start" : ""}.`;
  return (fatal ? broken : design)(
    "undefined-name",
    reason,
    `Define or import ${node.name}.`,
    lineOf(node),
  );
}

function thrown({ scopes, factory }: Script): Judgement | undefined {
  for (const site of scopes.sites) {
    const { node } = site;
    if (node.type !== "ThrowStatement") continue;
    const owner = site.parent?.parent?.node;
    // A throw in a branch refuses one case, and one in a class is for a subclass to replace.
    if (owner && (!isFunction(owner) || owner.type === "ClassMethod")) continue;
    const before = (statementsOf(owner) ?? []).filter(
      ({ start }) => (start ?? 0) < (node.start ?? 0),
    );
    if (before.some(({ type }) => /^(If|Try|Switch|For|While)/.test(type))) continue;
    if (runsAtLoad(site, factory))
      return broken(
        "load-failure",
        "It throws as it loads, so Pi will not start.",
        "Remove the throw.",
        lineOf(node),
      );
    const message =
      textOf("arguments" in node.argument ? node.argument.arguments[0] : node.argument, scopes) ??
      "";
    if (/\b(not (yet )?implemented|unimplemented|implement me)\b|^(todo|stub)\b/i.test(message)) {
      return design("stub", 'It throws "not implemented".', "Write that function.", lineOf(node));
    }
  }
  return undefined;
}

function placeholder({ tree }: Script): Judgement | undefined {
  const comment = tree.comments?.find(({ value }) => /^[ \t*]*TODO\(harness\)/im.test(value));
  return comment && placeholderIn(comment.value, lineOf(comment));
}

/** A comment is often older than the code. It counts where the code does little. */
function saysSo({ tree, handlers }: Script): Judgement | undefined {
  if (handlers.length > 1) return undefined;
  return tree.comments?.map((comment) => admission(comment.value, lineOf(comment))).find(Boolean);
}

function emptyHandler({ handlers, tree }: Script): Judgement | undefined {
  const empty = handlers.filter(({ node }) => statementsOf(node)?.length === 0);
  // Working extensions often keep a hook that they turned out not to need: for clean-up, or with a word on why.
  const isSpare = ({ event, node }: Handler) =>
    event === "session_shutdown" ||
    (!!event &&
      event !== "tool_call" &&
      !!tree.comments?.some((note) => holds(node, note) && !LEFT_OUT.test(note.value)));
  const found = empty.find((handler) => !isSpare(handler) || empty.length === handlers.length);
  return (
    found &&
    design("stub", `${found.label} is empty.`, "Write it, or remove it.", lineOf(found.node))
  );
}

const LEFT_OUT =
  /^[\s*]*(\.{3}|…)|(\.{3}|…)\s*$|\b(goes here|omitted|elided|left out|stub|implement\w*)\b|^\s*(TODO|FIXME)\b/i;

/** A named function with a comment where its work should be. */
function elided({ tree, scopes }: Script): Judgement | undefined {
  const notes = tree.comments?.filter(({ value }) => LEFT_OUT.test(value)) ?? [];
  for (const { node, parent } of notes.length > 0 ? scopes.sites : []) {
    const isNamed =
      node.type === "FunctionDeclaration" || parent?.node.type === "VariableDeclarator";
    const isIdle =
      isNamed &&
      statementsOf(node)?.every(
        (part) => part.type === "ReturnStatement" && isEmpty(part.argument),
      );
    const note = isIdle ? notes.find((comment) => holds(node, comment)) : undefined;
    if (note)
      return design(
        "stub",
        "A function has a comment in place of its body.",
        "Write that function.",
        lineOf(note),
      );
  }
  return undefined;
}

/** A gate whose state nothing ever sets. A name in capitals is a setting, which may well be empty. */
function neverFilled({ scopes, handlers }: Script): Judgement | undefined {
  const gates = handlers.filter(({ event }) => event === "tool_call").map(({ node }) => node);
  const isInGate = (site: Site, hops = 0): boolean => {
    if (above(site, (node) => gates.includes(node))) return true;
    const holders = scopes.bindings.filter(({ site: declaration }) =>
      above(site, (node) => node === declaration.node),
    );
    return hops < 2 && holders.some(({ uses }) => uses.some((use) => isInGate(use, hops + 1)));
  };
  const state = scopes.bindings.find(
    (binding) =>
      gates.length > 0 &&
      startsEmpty(binding) &&
      binding.uses.every(onlyLooks) &&
      binding.uses.some((use) => isInGate(use)),
  );
  if (!state) return undefined;
  const next = `Fill ${state.name} from a tool, and rebuild it when a session starts.`;
  return design(
    "gate-without-state",
    `It gates on ${state.name}, which nothing ever fills.`,
    next,
    lineOf(state.id),
  );
}

function startsEmpty({ name, id, site: { node, parent } }: Binding): boolean {
  const isSetting =
    name === name.toUpperCase() || /allow|deny|block|ignore|exempt|extra|skip|exclu/i.test(name);
  const isOwn = !/^(For|Export)/.test(parent?.parent?.node.type ?? "");
  return (
    node.type === "VariableDeclarator" &&
    node.id === id &&
    isEmpty(node.init) &&
    isOwn &&
    !isSetting
  );
}

function isEmpty(expression: Node | null | undefined): boolean {
  const node = bare(expression);
  if (
    !node ||
    node.type === "NullLiteral" ||
    (node.type === "Identifier" && node.name === "undefined")
  )
    return true;
  if (node.type === "NewExpression")
    return /^(Map|Set|Array)$/.test(nameOf(node.callee) ?? "") && node.arguments.length === 0;
  if (node.type === "ObjectExpression")
    return node.properties.every((part) => part.type === "ObjectProperty" && isEmpty(part.value));
  return node.type === "ArrayExpression" && node.elements.length === 0;
}

const LOOKS =
  /^(length|size|some|every|find\w*|filter|map|forEach|includes|indexOf|has|get|at|join|keys|values|entries|slice|reduce|clear|delete)$/;

/** Whether a use surely leaves the value empty. One that hands it to other code may not. */
function onlyLooks(site: Site): boolean {
  const { node, parent } = site;
  switch (parent?.node.type) {
    case "MemberExpression":
    case "OptionalMemberExpression":
      return (
        LOOKS.test(nameOf(parent.node) ?? "") || parent.node.object !== node || onlyLooks(parent)
      );
    case "AssignmentExpression":
      return parent.node.left === node && isEmpty(parent.node.right);
    case "ForOfStatement":
      return parent.node.right === node;
    case "LogicalExpression":
    case "TSNonNullExpression":
      return onlyLooks(parent);
    default:
      return /^(UnaryExpression|BinaryExpression|IfStatement|SpreadElement|TemplateLiteral)$/.test(
        parent?.node.type ?? "",
      );
  }
}
