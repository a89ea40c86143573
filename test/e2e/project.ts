import { TestCluster } from '../support/cluster.js';
import { tempFolder } from '../support/files.js';

/** A folder with these files, and a namespace that its commands are pointed at. */
export async function project(files, cluster = new TestCluster()) {
  const namespace = await cluster.freshNamespace('up');
  const cwd = tempFolder(files);

  /** The objects of these kinds that Keelson has made. */
  async function owned(kinds, where = cluster) {
    const { json } = await where.kubectl(['get', kinds, '-n', namespace, '-l', 'keelson.dev/app', '-o=json']);
    return json.items;
  }

  /** The data of the ConfigMaps among them, by name. */
  async function data(where = cluster) {
    const configMaps = await owned('configmaps', where);
    return Object.fromEntries(configMaps.map(({ metadata, data }) => [metadata.name, data]));
  }

  const keelson = (line, options) =>
    cluster.keelson([...line.split(' '), '-n', namespace], { cwd, ...options });
  return { cluster, namespace, cwd, keelson, owned, data };
}
