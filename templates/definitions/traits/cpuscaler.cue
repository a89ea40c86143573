import "keelson/scaling"

cpuscaler: {
	type:        "trait"
	description: "Scales the workload by its use of CPU."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
		podDisruptive: false
	}
}

template: {
	parameter: {
		scaling.Parameters

		// +usage=Average use of CPU to aim for, as a percentage of the request
		cpuUtil: *50 | int
	}

	outputs: cpuscaler: (scaling.Autoscaler & {component: context.name, params: parameter}).out & {
		apiVersion: "autoscaling/v1"
		spec: targetCPUUtilizationPercentage: parameter.cpuUtil
	}
}
