import (
	"keelson/patching"
	"keelson/shapes"
)

topologyspreadconstraints: {
	type:        "trait"
	description: "Spreads the pods over zones, nodes or other groups of nodes."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	parameter: {
		// +usage=Rules that must all hold
		constraints: [...{
			// +usage=Largest difference in the number of pods between two groups
			maxSkew: int
			// +usage=Node label whose values form the groups, such as topology.kubernetes.io/zone
			topologyKey: string
			// +usage=What to do with a pod that would break the rule
			whenUnsatisfiable: *"DoNotSchedule" | "ScheduleAnyway"
			// +usage=Pods to count
			labelSelector: shapes.#Selector
			// +usage=Fewest groups to spread over
			minDomains?: int
			// +usage=Count only pods that share these labels with the new pod
			matchLabelKeys?: [...string]
			// +usage=Whether to leave out nodes that the pod's node affinity rules out
			nodeAffinityPolicy?: "Honor" | "Ignore"
			// +usage=Whether to leave out nodes whose taints the pod does not tolerate
			nodeTaintsPolicy?: "Honor" | "Ignore"
		}]
	}

	patch: (patching.Pod & {
		workload: context.output
		podSpec: topologySpreadConstraints: parameter.constraints
	}).out
}
