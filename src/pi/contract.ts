// What Pi promises an extension, and does not export. The build reads it from the pinned Pi: see scripts/pi-contract.ts.
import { readFileSync } from "node:fs";
import { remember } from "../shared/input/remember.ts";
import { inPackage } from "../shared/package.ts";

export interface ObjectType {
  keys: Record<string, Type>;
  optional: string[];
}

export interface FunctionType {
  params: Type[];
  /** The names of its parameters. */
  names: string[];
  /** How many arguments it must have. */
  required: number;
  returns: Type;
}

/** One case of a union. A string is `any`, `string`, `number`, `boolean` or `undefined`. */
export type Variant =
  string | { literal: string } | { items: Type } | { promise: Type } | ObjectType | FunctionType;

/** A list is a union, or a function's overloads. */
export type Type = Variant | { named: string } | Type[];

export interface Contract {
  types: Record<string, Type>;
  /** What each package that Pi supplies exports, by its name without the scope. */
  exports: Record<string, string[]>;
  /** The methods of `pi` that throw while extensions load. */
  notAtLoad: string[];
  /** The keys that no extension can have, by the action that has them. */
  reservedKeys: Record<string, string[]>;
}

export const CONTRACT_FILE = "dist/pi-contract.json";

const read = remember((file): Contract => JSON.parse(readFileSync(inPackage(file), "utf8")));
export const contract = (): Contract => read(CONTRACT_FILE);

export function variantsOf(type: Type | undefined, types = contract().types): Variant[] {
  if (type === undefined) return ["any"];
  if (Array.isArray(type)) return type.flatMap((one) => variantsOf(one, types));
  return typeof type === "object" && "named" in type
    ? variantsOf(types[type.named], types)
    : [type];
}

const having =
  <Kind extends Variant>(key: string) =>
  (type: Type | undefined): Kind[] =>
    variantsOf(type).filter((one): one is Kind => typeof one === "object" && key in one);

export const objectsIn = having<ObjectType>("keys");
export const functionsIn = having<FunctionType>("params");
export const arraysIn = having<{ items: Type }>("items");
export const promisesIn = having<{ promise: Type }>("promise");
export const literalsIn = (type: Type | undefined): string[] =>
  having<{ literal: string }>("literal")(type).map(({ literal }) => literal);

export const isAny = (type: Type | undefined): boolean => variantsOf(type).includes("any");

/** The keys of each object that a value of this type may be. */
export const allKeysOf = (type: Type | undefined): string[] => [
  ...new Set(objectsIn(type).flatMap(({ keys }) => Object.keys(keys))),
];

/** The keys that a value of this type can have. None unless it is sure to be one of Pi's objects. */
export function keysOf(type: Type | undefined): string[] | undefined {
  const objects = objectsIn(type);
  const present = variantsOf(type).filter((one) => one !== "undefined");
  if (objects.length === 0 || objects.length < present.length) return undefined;
  return allKeysOf(type);
}

export function memberType(type: Type | undefined, key: string): Type | undefined {
  const found = objectsIn(type).filter(({ keys }) => Object.hasOwn(keys, key));
  return isAny(type) || found.length === 0 ? undefined : found.map(({ keys }) => keys[key] ?? []);
}

/** What `await` gives. */
export const awaited = (type: Type | undefined): Type =>
  variantsOf(type).map((one) => (typeof one === "object" && "promise" in one ? one.promise : one));

export const API: Type = { named: "ExtensionAPI" };

export const piEvents = (): string[] =>
  functionsIn(memberType(API, "on")).flatMap(({ params }) => literalsIn(params[0]));
