import type { Direction } from '../../network/policies.js';

/** How requests reach a workload, where it sends its own, and what NetworkPolicies say to both. */
export interface WorkloadTraffic {
  inbound: TrafficPath[];
  outbound: TrafficPath[];
  policies: PolicyEffect[];
}

/** One way that a request takes, from its sender to its receiver. */
export interface TrafficPath {
  /** What is asked for from outside, such as `shop.example.com/api`. */
  request?: string;
  hops: Hop[];
  /** Why the request does not arrive, as a sentence. */
  obstacle?: string;
}

export interface Hop {
  /** The object need not exist. */
  id: string;
  /** The port at which the request arrives. Absent for its sender, and where the objects do not say. */
  port?: string;
}

/** What one NetworkPolicy does to a workload's traffic. */
export interface PolicyEffect {
  id: string;
  /** Those in which it isolates the workload, ingress first. */
  directions: Direction[];
  /** As sentences. */
  rules: string[];
}
