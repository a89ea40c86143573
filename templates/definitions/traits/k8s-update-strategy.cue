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
		// +usage=Kind of the workload; read from it when left out
		targetKind?: "Deployment" | "StatefulSet" | "DaemonSet"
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

	let kind = [if parameter.targetKind != _|_ {parameter.targetKind}, context.output.kind][0]
	let method = parameter.strategy.type
	let pace = parameter.strategy.rollingStrategy
	let isOffered = method != [if kind == "Deployment" {"OnDelete"}, "Recreate"][0]
	let paceInUse = {
		if method == "RollingUpdate" && kind == "StatefulSet" {partition: pace.partition}
		if method == "RollingUpdate" && kind != "StatefulSet" {maxSurge: pace.maxSurge, maxUnavailable: pace.maxUnavailable}
	}
	let wanted = {
		type: method
		if method == "RollingUpdate" {rollingUpdate: paceInUse}
	}

	$warnings: [
		if kind != context.output.kind {"targetKind is \(kind), but the workload is a \(context.output.kind)"},
		if !isOffered {"a \(kind) has no strategy \(method), so the trait has no effect"},
		for field, usual in {maxSurge: "25%", maxUnavailable: "25%", partition: 0}
		if paceInUse[field] == _|_ if pace[field] != usual {
			"\(field) has no effect on the \(method) of a \(kind)"
		},
	]

	patch: spec: {
		if isOffered && kind == "Deployment" {
			// +patchStrategy=retainKeys
			strategy: wanted
		}
		if isOffered && kind != "Deployment" {
			// +patchStrategy=retainKeys
			updateStrategy: wanted
		}
	}
}
