import { BlockList, isIPv4 } from 'node:net';
import { CIDR, withoutLeadingZeros } from '../formats.js';
import { atMostOne, forbidden, hasFormat, inRange, portNumberOrName, type Rules } from './assertions.js';

function rangeOf(cidr: string): { address: string; bits: number; family: 'ipv4' | 'ipv6' } {
  const [address = '', bits] = withoutLeadingZeros(cidr).split('/');
  return { address, bits: Number(bits), family: isIPv4(address) ? 'ipv4' : 'ipv6' };
}

function isStrictlyInside(innerCidr: string, outerCidr: string): boolean {
  const [inner, outer] = [rangeOf(innerCidr), rangeOf(outerCidr)];
  const addresses = new BlockList();
  addresses.addSubnet(outer.address, outer.bits, outer.family);
  return inner.bits > outer.bits && addresses.check(inner.address, inner.family);
}

export const NETWORK_POLICY_RULES: Rules = {
  'networking.v1.NetworkPolicySpec'(spec) {
    const types = spec.get('policyTypes');
    if (types.items.length > 2) types.report('values/too-large', 'must have at most 2 items');
  },

  'networking.v1.NetworkPolicyPort'(entry) {
    const [port, endPort] = [entry.get('port'), entry.get('endPort')];
    portNumberOrName(port);
    if (port.number === undefined) forbidden(endPort, 'unless port is a number');
    else inRange(endPort, port.number, 65_535);
  },

  'networking.v1.NetworkPolicyPeer'(peer) {
    const selector = peer.get('podSelector').isSet ? 'podSelector' : 'namespaceSelector';
    if (!atMostOne(peer, ['ipBlock', selector])) {
      peer.report('values/required', 'needs a podSelector, a namespaceSelector or an ipBlock');
    }
  },

  'networking.v1.IPBlock'(block) {
    const cidr = block.get('cidr');
    hasFormat(cidr, CIDR);
    for (const except of block.get('except').items) {
      hasFormat(except, CIDR);
      if (CIDR.test(cidr.text) && CIDR.test(except.text) && !isStrictlyInside(except.text, cidr.text)) {
        except.report('values/range', `must be a smaller range inside ${cidr.text}`);
      }
    }
  },
};
