// Types for packages that have none, or whose own do not resolve as an ES module.
declare module "xml-utils" {
  interface Tag {
    inner: string | null;
    outer: string;
  }
  export function findTagByName(xml: string, name: string): Tag | undefined;
  export function findTagsByName(xml: string, name: string): Tag[];
  export function getAttribute(tag: string, name: string): string | undefined;
}
