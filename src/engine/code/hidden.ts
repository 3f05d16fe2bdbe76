// What packing leaves out of an object: a list's named properties, those that are not enumerable, and being a Buffer.
import { types } from "node:util";
import { Species } from "../../agents/species.js";
import { identityOf } from "../../base/identity.js";

/** A key is a name, or [name] for a symbol such as `Symbol.iterator`. */
export type Hidden = [object: object, properties: [key: string | [string], PropertyDescriptor][], isBuffer: boolean];

export function hiddenIn(object: object): Hidden | undefined {
  if (ArrayBuffer.isView(object)) return Buffer.isBuffer(object) ? [object, [], true] : undefined;
  // Layers and their features are packed in their own ways, and a species hides only what it makes again.
  if (identityOf(object) !== undefined || object instanceof Species) return undefined;
  const isList = Array.isArray(object);
  const hasEntries = !isList && !types.isMap(object) && !types.isSet(object) && !types.isDate(object);
  const keys = Reflect.ownKeys(object);
  const properties = keys.slice(isList ? keys.indexOf("length") + 1 : 0).flatMap((key): Hidden[1] => {
    const property = Object.getOwnPropertyDescriptor(object, key)!;
    if (typeof key === "string")
      return hasEntries && property.enumerable && "value" in property ? [] : [[key, property]];
    const name = key.description?.slice("Symbol.".length) ?? "";
    return Reflect.get(Symbol, name) === key ? [[[name], property]] : [];
  });
  return properties.length > 0 ? [object, properties, false] : undefined;
}

/** Gives the keys that it has defined. */
export function restoreHidden([object, properties, isBuffer]: Hidden): PropertyKey[] {
  if (isBuffer) Object.setPrototypeOf(object, Buffer.prototype);
  return properties.map(([name, property]) => {
    const key = typeof name === "string" ? name : Reflect.get(Symbol, name[0]);
    Object.defineProperty(object, key, property);
    return key;
  });
}
