// Checks against Prometheus, which is asked from the machine that runs Keelson.

// Watches a query until its condition has held for `duration`, and fails the step once it has
// been false for `failDuration`. Returns `result: true`.
#PromCheck: {
	#provider: "metrics"
	#do:       "check"
	$params: {
		query:          string
		metricEndpoint: string
		condition:      string
		duration:       *"5m" | string
		failDuration:   *"2m" | string
		...
	}
	...
}
