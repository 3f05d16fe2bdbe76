// Makes elements. Text always goes in as text.

type Child = Node | string | false | undefined;

/** Keys with a dash are attributes, and the others properties. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  settings: Partial<HTMLElementTagNameMap[Tag]> & Record<`${string}-${string}`, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [key, value] of Object.entries(settings))
    if (key.includes("-")) made.setAttribute(key, value as string);
    else Reflect.set(made, key, value);
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

export const box = (className: string, ...children: Child[]): HTMLDivElement =>
  element("div", { className }, ...children);

export const button = (text: string, onclick: () => void, className = ""): HTMLButtonElement =>
  element("button", { type: "button", className, onclick }, text);

export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

/** Names and values, in a list whose elements stay from frame to frame. */
export function setPairs(list: HTMLDListElement, pairs: readonly (readonly [string, string])[]): void {
  while (list.children.length > pairs.length) list.lastElementChild!.remove();
  while (list.children.length < pairs.length) list.append(box("", element("dt"), element("dd")));
  pairs.forEach((pair, i) => pair.forEach((text, side) => setText(list.children[i].children[side], text)));
}

export function download(name: string, data: BlobPart): void {
  const href = URL.createObjectURL(new Blob([data]));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
