export async function buildLibrary(): Promise<void> {}
