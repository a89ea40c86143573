import { KeelsonCommand } from '../../cli/command.js';
import { graphFlags, graphFromFlags, idArg } from '../../cli/graph-flags.js';
import { resolveId } from '../../core/graph/address.js';
import { type Access, accessOf } from '../../core/graph/analyses/access.js';
import { formatAccess } from '../../ui/graph/access.js';

export default class ShowAccess extends KeelsonCommand {
  static override summary = 'Show what an account may do, or who holds a role.';
  static override description =
    'Takes a ServiceAccount, User, Group, Role or ClusterRole, or a workload for its account. Counts the groups that every account is in, and aggregated ClusterRoles.';
  static override examples = [
    '<%= config.bin %> graph access deploy/api -f manifests',
    '<%= config.bin %> graph access clusterrole/cluster-admin --live',
  ];
  static override args = { id: idArg };
  static override flags = graphFlags;

  async run(): Promise<Access> {
    const { args, flags } = await this.parse(ShowAccess);
    const { graph } = await graphFromFlags(flags);
    const access = accessOf(graph, resolveId(graph, args.id, flags.namespace));
    this.print(() => formatAccess(access));
    return access;
  }
}
