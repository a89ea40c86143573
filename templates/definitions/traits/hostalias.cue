import (
	"keelson/patching"
	"keelson/shapes"
)

hostalias: {
	type:        "trait"
	description: "Adds entries to the pod's /etc/hosts."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps", "jobs.batch", "cronjobs.batch"]
		podDisruptive: true
	}
}

template: {
	parameter: {
		// +usage=Entries to add
		hostAliases: [...shapes.HostAlias]
	}

	patch: (patching.Pod & {
		workload: context.output
		podSpec: {
			// +patchKey=ip
			hostAliases: parameter.hostAliases
		}
	}).out
}
