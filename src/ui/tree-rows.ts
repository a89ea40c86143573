export interface TreeRow<T> {
  item: T;
  /** The box-drawing lines that lead to it, such as `│  └─`. */
  prefix: string;
}

/** The descendants of `root`, depth first. It keeps its own stack, so a tree of any depth is safe. */
export function treeRows<T>(root: T, childrenOf: (item: T) => readonly T[]): TreeRow<T>[] {
  const rows: TreeRow<T>[] = [];
  const stack: { item: T; indent: string; isLast: boolean }[] = [];
  function pushChildren(parent: T, indent: string): void {
    for (const [index, item] of childrenOf(parent).toReversed().entries()) {
      stack.push({ item, indent, isLast: index === 0 });
    }
  }
  pushChildren(root, '');
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { item, indent, isLast } = next;
    rows.push({ item, prefix: indent + (isLast ? '└─' : '├─') });
    pushChildren(item, indent + (isLast ? '   ' : '│  '));
  }
  return rows;
}
