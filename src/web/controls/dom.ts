type Child = Node | string | false | undefined;
type Tag = keyof HTMLElementTagNameMap;

/** The only way that the page makes elements. A string becomes a text node, so no name can become markup. */
export function h<T extends Tag>(
  tag: T,
  properties: Partial<Omit<HTMLElementTagNameMap[T], 'innerHTML' | 'outerHTML'>> = {},
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** An element of index.html. */
export function pageElement<T extends Tag>(tag: T, id: string): HTMLElementTagNameMap[T] {
  const element = document.querySelector<HTMLElementTagNameMap[T]>(`${tag}#${id}`);
  if (!element) throw new Error(`The page has no ${tag}#${id}.`);
  return element;
}

/**
 * Replaces an element's children, unless they would be the same. A live update then disturbs neither
 * the focus nor the scroll position.
 */
export function fill(element: HTMLElement, ...children: Child[]): void {
  const fresh = h('div', {}, ...children);
  if (fresh.innerHTML === element.innerHTML) return;
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  element.replaceChildren(...fresh.childNodes);
  if (!focused) return;
  const keyOf = (each: Element): string | null => each.id || each.getAttribute('href');
  const controls = [...element.querySelectorAll<HTMLElement>('a, button, input')];
  (controls.find((each) => keyOf(each) === keyOf(focused)) ?? element).focus();
}
