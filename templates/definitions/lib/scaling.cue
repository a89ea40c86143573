// What the two autoscaler traits share.
package scaling

Parameters: {
	// +usage=Fewest replicas to scale down to
	min: *1 | int
	// +usage=Most replicas to scale up to
	max: *10 | int
	// +usage=API version of the workload to scale
	targetAPIVersion: *"apps/v1" | string
	// +usage=Kind of the workload to scale
	targetKind: *"Deployment" | string
}

// A HorizontalPodAutoscaler without its API version and metrics.
Autoscaler: {
	component: string
	params:    _

	out: {
		kind: "HorizontalPodAutoscaler"
		metadata: name: component
		spec: {
			scaleTargetRef: {apiVersion: params.targetAPIVersion, kind: params.targetKind, name: component}
			minReplicas: params.min
			maxReplicas: params.max
		}
	}
}
