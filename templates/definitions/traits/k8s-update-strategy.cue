"k8s-update-strategy": {
	type:        "trait"
	description: "Sets how the workload replaces its pods."
	attributes: {
		appliesToWorkloads: ["deployments.apps", "statefulsets.apps", "daemonsets.apps"]
		podDisruptive: false
	}
}

template: {
	parameter: {
		// +usage=Kind of the workload
		targetKind: *"Deployment" | "StatefulSet" | "DaemonSet"
		// +usage=Has no effect; accepted because KubeVela accepts it
		targetAPIVersion: *"apps/v1" | string
		// +usage=The strategy
		strategy: {
			// +usage=Recreate applies only to a Deployment, and OnDelete only to the other kinds
			type: *"RollingUpdate" | "Recreate" | "OnDelete"
			// +usage=Pace of a RollingUpdate
			rollingStrategy: {
				// +usage=Extra pods during an update, as a number or percentage; not for a StatefulSet
				maxSurge: *"25%" | string | int
				// +usage=Pods that may be down during an update, as a number or percentage; not for a StatefulSet
				maxUnavailable: *"25%" | string | int
				// +usage=Update only the pods of a StatefulSet from this ordinal up
				partition: *0 | int
			}
		}
	}

	let isDeployment = parameter.targetKind == "Deployment"
	let pace = parameter.strategy.rollingStrategy
	let wanted = {
		type: parameter.strategy.type
		if parameter.strategy.type == "RollingUpdate" {
			if parameter.targetKind == "StatefulSet" {rollingUpdate: partition: pace.partition}
			if parameter.targetKind != "StatefulSet" {
				rollingUpdate: {maxSurge: pace.maxSurge, maxUnavailable: pace.maxUnavailable}
			}
		}
	}

	patch: spec: {
		if isDeployment && parameter.strategy.type != "OnDelete" {
			// +patchStrategy=retainKeys
			strategy: wanted
		}
		if !isDeployment && parameter.strategy.type != "Recreate" {
			// +patchStrategy=retainKeys
			updateStrategy: wanted
		}
	}
}
