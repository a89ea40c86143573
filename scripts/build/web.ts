export async function buildWebPage(): Promise<void> {}
