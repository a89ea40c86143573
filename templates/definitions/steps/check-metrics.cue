import "vela/metrics"

"check-metrics": {
	type:        "workflow-step"
	description: "Waits until a Prometheus query has met a condition for a while."
}

template: {
	parameter: {
		// +usage=A query that gives one number
		query: string
		// +usage=A comparison, such as >=0.95
		condition: string
		// +usage=Address of Prometheus, as this machine reaches it
		metricEndpoint: string
		// +usage=How long the condition must hold
		duration: *"5m" | string
		// +usage=How long it may be false before the step fails
		failDuration: *"2m" | string
	}

	check: metrics.#PromCheck & {$params: parameter}
}
