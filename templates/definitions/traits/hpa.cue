import "keelson/scaling"

hpa: {
	type:        "trait"
	description: "Scales the workload by CPU, memory and custom metrics of its pods."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps"]
		podDisruptive: false
	}
}

template: {
	_goal: {
		// +usage=Utilization for a percentage of the request, or AverageValue for an amount per pod
		type: *"Utilization" | "AverageValue"
		// +usage=The percentage or amount to aim for
		value: *50 | int
	}

	parameter: {
		scaling.Parameters

		// +usage=Use of CPU to aim for
		cpu: _goal
		// +usage=Use of memory to aim for
		mem?: _goal
		// +usage=Other metrics of the pods to scale by
		podCustomMetrics?: [...{
			// +usage=Name of the metric
			name: string
			// +usage=Average per pod to aim for
			value: string
		}]
	}

	let goals = {
		cpu: parameter.cpu
		if parameter.mem != _|_ {memory: parameter.mem}
	}

	outputs: hpa: (scaling.Autoscaler & {component: context.name, params: parameter}).out & {
		if context.clusterVersion.minor >= 23 {apiVersion: "autoscaling/v2"}
		if context.clusterVersion.minor < 23 {apiVersion: "autoscaling/v2beta2"}
		spec: metrics: [
			for resourceName in ["cpu", "memory"] let goal = goals[resourceName] if goal != _|_ {
				type: "Resource"
				resource: {
					name: resourceName
					target: {
						type: goal.type
						if goal.type == "Utilization" {averageUtilization: goal.value}
						if goal.type == "AverageValue" {averageValue: goal.value}
					}
				}
			},
			if parameter.podCustomMetrics != _|_ for custom in parameter.podCustomMetrics {
				type: "Pods"
				pods: {
					metric: name: custom.name
					target: {type: "AverageValue", averageValue: custom.value}
				}
			},
		]
	}
}
